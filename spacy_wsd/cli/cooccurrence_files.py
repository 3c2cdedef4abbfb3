"""The files around the co-occurrence toolkit: stop lists in; matrices, vectors and word classes out."""

from pathlib import Path
from typing import Any

from ..cooccurrence.settings import check_positive
from ..cooccurrence.space import WordSpace
from ..cooccurrence.table import CooccurrenceTable
from ..cooccurrence.vectors import word_classes
from ..cooccurrence.word2vec import write_vectors
from ..errors import InputError
from ..formats import write_table
from ..formats.streams import NOT_TEXT, is_text, read_lines

MAX_MATRIX_WORDS = 10_000


def read_word_list(path: Path) -> list[str]:
    """One word a line."""
    words = [line.strip() for line in read_lines(path)]
    for number, word in enumerate(words, 1):
        if not is_text(word):
            raise InputError(f"{path}:{number}: {NOT_TEXT}.")
    return list(filter(None, words))


def write_matrix(path: Path, counts: CooccurrenceTable, *, measure: str, words: int) -> None:
    """The square table of the most frequent words."""
    check_positive(words=words)
    names = counts.words[:words]
    if not names:
        raise InputError("No word reaches the minimum count.")
    if len(names) > MAX_MATRIX_WORDS:
        raise InputError(
            f"A square table holds {MAX_MATRIX_WORDS:,} words at most. For more, list the pairs."
        )
    matrix = counts.with_min_count(counts.frequency(names[-1])).matrix(measure=measure)[:words, :words]
    rows = ([word, *matrix[[row]].toarray()[0].tolist()] for row, word in enumerate(names))
    write_table(path, ["word", *names], rows)


def export_vectors(
    counts: CooccurrenceTable,
    *,
    word2vec: Path | None = None,
    spacy: Path | None = None,
    classes: Path | None = None,
    n_classes: int | None = None,
    ginza: bool = False,
    **options: Any,
) -> WordSpace:
    """Learn ``counts.vectors(**options)`` and write them to each path that is given.

    ``classes`` receives their clusters as a table of word and code, which training takes as a thesaurus.
    """
    if not (word2vec or spacy or classes):
        raise InputError("There is nothing to write. Give -o, --spacy or --classes.")
    if spacy and spacy.exists():
        raise InputError(f"{spacy} already exists. Remove it, or name a new folder.")
    vectors = counts.vectors(**options)
    if ginza:
        from ..pipeline.vectors import with_ginza  # imports spaCy

        vectors = with_ginza(vectors)
    if classes:
        codes = word_classes(vectors.words, vectors.matrix, classes=n_classes)
        write_table(classes, ["word", "code"], sorted(codes.items(), key=lambda entry: entry[1]))
    if word2vec:
        write_vectors(word2vec, vectors.words, vectors.matrix)
    if spacy:
        from ..pipeline.vectors import save_spacy_vectors

        save_spacy_vectors(spacy, vectors)
    return vectors
