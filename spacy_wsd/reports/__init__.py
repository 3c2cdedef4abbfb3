"""One HTML page about the senses in a text."""
