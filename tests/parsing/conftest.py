import pytest

from spacy_wsd.parsing import chunks, piecewise


@pytest.fixture
def short_pieces(monkeypatch):
    """Makes a text of more than so many characters be parsed in pieces."""

    def short_pieces(characters):
        for name in ("WHOLE_CHARS", "SAFE_CHARS"):
            monkeypatch.setattr(chunks, name, characters)
        for name in ("WHOLE_CHARS", "_LONG", "_PIECE"):
            monkeypatch.setattr(piecewise, name, characters)

    return short_pieces
