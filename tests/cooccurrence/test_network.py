from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from spacy_wsd.cooccurrence.network import draw_network, network_figure
from spacy_wsd.cooccurrence.table import Pair
from spacy_wsd.errors import InputError

WORDS = ["犬", "散歩", "公園", "ゴールデンレトリバー", "インターネット", "鬱蒼", "ひなたぼっこ", r"$\x$"]
EDGES = [*(Pair(a, b, 1, len(a + b)) for a, b in combinations(WORDS[:6], 2)), Pair(*WORDS[6:], 1, 1)]
FREQUENCIES = dict.fromkeys(WORDS, 3)


@pytest.mark.filterwarnings("error")  # matplotlib warns of a glyph that its font lacks
def test_labels_render_inside_the_picture_and_apart():
    figure = network_figure(EDGES, FREQUENCIES)
    FigureCanvasAgg(figure).draw()
    labels = figure.axes[0].texts
    assert [label.get_text() for label in labels] == WORDS
    boxes = [label.get_window_extent() for label in labels]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize(("name", "start"), [("n.png", b"\x89PNG"), ("n.svg", b"<?xml"), ("n.PDF", b"%PDF")])
def test_formats(tmp_path, name, start):
    draw_network(tmp_path / name, EDGES[:1], FREQUENCIES)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_refusals(tmp_path):
    with pytest.raises(InputError, match="must end in"):
        draw_network(tmp_path / "n.txt", EDGES, FREQUENCIES)
    with pytest.raises(InputError, match="nothing to draw"):
        draw_network(tmp_path / "n.png", [], FREQUENCIES)
