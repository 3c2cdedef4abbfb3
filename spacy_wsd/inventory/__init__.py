"""The senses that a word may have."""
