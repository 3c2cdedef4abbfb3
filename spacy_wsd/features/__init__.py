"""Parsed Docs to occurrences to feature views. The only code that knows GiNZA's labels."""

import os

# An encoder that needs torch is imported on first use, perhaps in a forked worker. This package comes before.
HOME_PROCESS = os.getpid()
