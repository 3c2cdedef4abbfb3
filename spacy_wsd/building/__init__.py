"""The public corpora and the bundled model. It needs a checkout."""
