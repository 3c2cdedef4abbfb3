"""The word2vec text format: the numbers of words and dimensions, then a word and its values on each line."""

import logging
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..formats.streams import NOT_TEXT, is_text, read_lines, write_lines

logger = logging.getLogger(__name__)


def write_vectors(path: str | Path, words: Sequence[str], matrix: np.ndarray) -> None:
    """Gzipped if the name ends in ``.gz``. The format has no room for white space in a word: it becomes _."""
    values = " %.6g" * matrix.shape[1] + "\n"
    rows = (
        re.sub(r"\s", "_", word) + values % tuple(row.tolist())
        for word, row in zip(words, matrix, strict=True)
    )
    write_lines(Path(path), chain([f"{len(words)} {matrix.shape[1]}\n"], rows))


def read_vectors(path: str | Path) -> tuple[list[str], np.ndarray]:
    """The words, and their float32 matrix. Of a repeated word the first vector is kept."""
    lines = read_lines(Path(path))
    if not (header := re.fullmatch(r"\s*(\d+)\s+([1-9]\d*)\s*", next(lines, "")[:100])):
        raise InputError(
            f"{path}:1: expected the word2vec text format, which starts with the numbers of words and "
            "dimensions, such as `20000 300`."
        )
    n_words, dimensions = map(int, header.groups())
    rows = [
        _row(line, dimensions, f"{path}:{number}") for number, line in enumerate(lines, 2) if line.strip()
    ]
    if len(rows) != n_words:
        raise InputError(f"{path}: the first line promises {n_words:,} words, but {len(rows):,} follow.")
    vectors: dict[str, np.ndarray] = {}
    for word, values in rows:
        vectors.setdefault(word, values)
    if len(vectors) < n_words:
        logger.warning("%s: %d repeated words keep their first vector.", path, n_words - len(vectors))
    return list(vectors), np.array(list(vectors.values()), dtype=np.float32).reshape(-1, dimensions)


def _row(line: str, dimensions: int, origin: str) -> tuple[str, np.ndarray]:
    if not is_text(line):
        raise InputError(f"{origin}: {NOT_TEXT}. Binary word2vec files must be converted to text.")
    word, *fields = line.rstrip().split(" ")
    problem = f"{origin}: expected a word and {dimensions} finite numbers, separated by spaces."
    try:
        values = np.array(fields, dtype=np.float32)
    except ValueError as error:
        raise InputError(problem) from error
    if len(values) != dimensions or not np.isfinite(values).all():
        raise InputError(problem)
    return word, values
