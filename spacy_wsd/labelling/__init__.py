"""Sheets of examples for a person to label."""
