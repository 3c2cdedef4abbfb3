"""GiNZA, made fast and safe for any text, down to flat tokens."""
