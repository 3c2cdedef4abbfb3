"""Making and changing models from examples."""
