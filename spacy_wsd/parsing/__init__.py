"""GiNZA made fast and safe for any text."""
