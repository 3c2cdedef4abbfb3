"""What is stored, and its migrations."""
