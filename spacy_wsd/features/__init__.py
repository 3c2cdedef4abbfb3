"""Parsed Docs to occurrences to feature views. The only code that knows GiNZA's labels."""
