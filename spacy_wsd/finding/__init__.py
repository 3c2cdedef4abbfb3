"""Where the words and terms of a text are."""
