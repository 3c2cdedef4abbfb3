import pytest

from spacy_wsd.formats.inputs import read_records


@pytest.fixture
def records(tmp_path):
    """Saves text or bytes under a name, and gives the records that are read from it."""

    def records(name, content, *, labelled=False, column=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_records(tmp_path / name, labelled=labelled, column=column))

    return records
