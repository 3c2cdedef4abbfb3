"""The files that come with the package."""

import numpy as np
import pytest

from spacy_wsd import ModelError
from spacy_wsd.model.knowledge import read_arrays, write_arrays


@pytest.mark.parametrize("kept", [0, 0.01, 0.5])
def test_a_file_that_was_cut_short_is_named(tmp_path, kept):
    write_arrays(path := tmp_path / "knowledge.npz", {"numbers": np.arange(1000)})
    assert read_arrays(path)["numbers"].tolist() == list(range(1000))
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(ModelError, match=r"knowledge\.npz is missing or damaged.*Install spacy-wsd again"):
        read_arrays(path)
