"""The co-occurrence network as a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
import networkx as nx
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patheffects import withStroke
from scipy.spatial import KDTree

from ..errors import InputError
from ..files import replacing
from .table import Pair

with matplotlib.rc_context():  # the import sets the default font, which is not ours to change
    from matplotlib_fontja import get_font_ttf_path

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
MAX_WORDS = 500
_FONT_POINTS = 13
_SPACING_POINTS = 70
_NODE_POINTS = (18, 50)


def draw_network(path: Path, edges: Sequence[Pair], frequencies: Mapping[str, int]) -> None:
    """Circles grow with frequency, lines with the rank of their score, and colours mark communities."""
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise InputError(f"{path}: a picture's name must end in one of {', '.join(PICTURE_SUFFIXES)}.")
    figure = network_figure(edges, frequencies)
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=110)


def network_figure(edges: Sequence[Pair], frequencies: Mapping[str, int]) -> Figure:
    words = list(dict.fromkeys(word for edge in edges for word in edge[:2]))
    if not words:
        raise InputError("There is nothing to draw: no two of these words occur together.")
    if len(words) > MAX_WORDS:
        raise InputError(
            f"A picture holds {MAX_WORDS} words at most, not {len(words):,}. Ask for fewer edges."
        )
    # Nodes are numbers, because sets of strings would make the layout differ from run to run.
    links = [(words.index(edge.a), words.index(edge.b)) for edge in edges]
    graph = nx.Graph(links)
    sizes = np.sqrt([frequencies[word] for word in words])
    diameters = np.interp(sizes, (0, sizes.max()), _NODE_POINTS)
    widths = np.maximum(diameters, [_FONT_POINTS * len(word) for word in words])
    places = _separated(_layout(graph), np.column_stack([widths, diameters]) + 8)
    places -= (places - widths[:, None]).min(axis=0)
    width, height = (places + widths[:, None]).max(axis=0)
    figure = Figure(figsize=(width / 72, height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    strengths = np.argsort(np.argsort([edge.score for edge in edges])) / len(edges)
    axes.add_collection(
        LineCollection(list(places[links]), linewidths=0.6 + 2.4 * strengths, colors="0.72", zorder=0)
    )
    axes.scatter(
        places[:, 0], places[:, 1], s=diameters**2, c=_colours(graph), edgecolors="0.55", linewidths=0.5
    )
    font = FontProperties(fname=get_font_ttf_path(), size=_FONT_POINTS)
    halo = [withStroke(linewidth=2.5, foreground="white", alpha=0.8)]
    for word, (x, y) in zip(words, places, strict=True):
        axes.text(
            x, y, word, fontproperties=font, ha="center", va="center", parse_math=False, path_effects=halo
        )
    return figure


def _layout(graph: nx.Graph) -> np.ndarray:
    """Places in points: each island is laid out by itself, and the islands are put on shelves."""
    islands = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    places = np.zeros((len(graph), 2))
    for island in islands:
        layout = nx.kamada_kawai_layout(graph.subgraph(island))
        spots = np.array([layout[node] for node in island])
        spots *= _SPACING_POINTS / np.median(KDTree(spots).query(spots, k=2)[0][:, 1])
        places[island] = spots - spots.min(axis=0)
    boxes = np.array([places[island].max(axis=0) + _SPACING_POINTS for island in islands])
    shelf_width = max(boxes[:, 0].max(), 1.3 * np.sqrt(boxes.prod(axis=1).sum()))
    x = top = shelf_height = 0.0
    for number in np.argsort(-boxes[:, 1], kind="stable"):
        width, height = boxes[number]
        if x + width > shelf_width:
            x, top, shelf_height = 0.0, top - shelf_height, 0.0
        places[islands[number]] += (x, top - height)
        x, shelf_height = x + width, max(shelf_height, height)
    return places


def _separated(places: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Push apart the words whose boxes overlap."""
    places = places + np.random.default_rng(0).normal(scale=0.1, size=places.shape)
    needed = (boxes[:, None] + boxes[None]) / 2
    for _ in range(300):
        offsets = places[:, None] - places[None]
        overlaps = needed - np.abs(offsets)
        clashes = (overlaps > 0).all(axis=2) & ~np.eye(len(places), dtype=bool)
        if not clashes.any():
            break
        shorter_way = overlaps == overlaps.min(axis=2, keepdims=True)
        places += (np.sign(offsets) * (overlaps / 2 + 1) * shorter_way * clashes[..., None]).sum(axis=1)
    return places


def _colours(graph: nx.Graph) -> np.ndarray:
    palette = matplotlib.colormaps["Set3"]
    colours = np.zeros((len(graph), 4))
    for number, community in enumerate(nx.community.greedy_modularity_communities(graph)):
        colours[list(community)] = palette(number % palette.N)
    return colours
