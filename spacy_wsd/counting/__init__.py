"""Counts and shares of senses, and how far they can be trusted."""
