"""Parsed Docs to occurrences to feature views. The only code that knows GiNZA's labels."""

import os

# The encoder is imported on first use, which may be in a forked worker. This package is imported before.
HOME_PROCESS = os.getpid()
