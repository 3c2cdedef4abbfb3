"""Measuring a model on labelled text."""
