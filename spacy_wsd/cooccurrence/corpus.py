"""Co-occurrence counts from texts, Docs and files."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..formats.inputs import Paths, input_files, read_records
from ..formats.lengths import followed
from ..parsing.spelling import respell, with_whole_words
from ..progress import Progress, unfollowed
from ..records import Mapper
from .contexts import doc_bunsetsu, doc_units, other_forms, text_units
from .counts import Counts
from .settings import (
    LIGHT_WORDS,
    NETWORK_EDGES,
    NETWORK_MEASURE,
    NETWORK_WORDS,
    CountSettings,
    check_positive,
)
from .table import CooccurrenceTable, Pair
from .tally import Tally, batched

if TYPE_CHECKING:
    from spacy.tokens import Doc

logger = logging.getLogger(__name__)

BATCH_CHARACTERS = 500_000
_BATCH_TOKENS = 20_000


class Cooccurrence(CooccurrenceTable):
    """Counts of words that occur together. The options of every constructor are those of `CountSettings`."""

    _respell = staticmethod(other_forms)

    @classmethod
    def from_docs(cls, docs: Iterable[Doc], **options: Any) -> Cooccurrence:
        """Count a stream of Docs. Only the dependency context needs them parsed."""
        return cls(count_docs(docs, CountSettings(**options)))

    @classmethod
    def from_texts(cls, texts: Iterable[str], *, mapper: Mapper = map, **options: Any) -> Cooccurrence:
        """Count a stream of documents. ``mapper`` maps `count_texts` over batches, as a pool can."""
        settings = CountSettings(**options)
        batches = batched([texts] if isinstance(texts, str) else texts, BATCH_CHARACTERS)
        return cls.merge(
            chain([Tally(settings).counts()], mapper(partial(count_texts, settings=settings), batches))
        )

    @classmethod
    def from_files(
        cls,
        paths: Paths,
        *,
        column: str | None = None,
        whole_files: bool = False,
        progress: Progress = unfollowed,
        **options: Any,
    ) -> Cooccurrence:
        """Count files and folders. A document is a line, row or record, or a file if ``whole_files``."""
        if whole_files and options.get("context") != "document":
            raise InputError("Taking each file as one document only makes sense in the document context.")
        files = input_files(paths)
        texts: Iterable[str] = followed(_texts(files, column), files, progress, "Counting")
        if whole_files:
            texts = ("\n".join(_texts([file], column)) for file in progress(files, "Counting"))
        counts = cls.from_texts(texts, **options)
        if not counts.n_tokens:
            raise InputError(
                "No word was counted. Check that the files hold text, and the part of speech filter."
            )
        return counts

    def draw(
        self,
        path: str | Path,
        *,
        around: str | None = None,
        words: int = NETWORK_WORDS,
        edges: int = NETWORK_EDGES,
        measure: str = NETWORK_MEASURE,
        exclude: Iterable[str] = (),
        light_words: bool = False,
    ) -> list[Pair]:
        """Draw the strongest ``edges`` among the most frequent ``words``, and return them.

        ``around`` draws a word's best collocates instead: half the edges join them to it, the rest to
        each other. Words such as する and こと are left out unless ``light_words``.
        """
        from .network import draw_network  # matplotlib is slow to import

        check_positive(words=words, edges=edges)
        left_out = {self.words[self.vocabulary.row(word)] for word in exclude}
        left_out.update(() if light_words else LIGHT_WORDS)
        if around is None:
            pairs, nodes = [], [word for word in self.words if word not in left_out][:words]
        else:
            found = self.collocates(around, measure=measure, top=words + len(left_out))
            pairs = [pair for pair in found if pair.b not in left_out][: min(words, (edges + 1) // 2)]
            nodes = [pair.b for pair in pairs]
        pairs = [*pairs, *self.pairs(measure=measure, top=edges, among=nodes)][:edges]
        draw_network(Path(path), pairs, {word: self.frequency(word) for pair in pairs for word in pair[:2]})
        return pairs


def count_texts(texts: Iterable[str], settings: CountSettings) -> Counts:
    """One batch's counts. Arguments and result can cross between processes, and merge exactly."""
    texts = (respell(text).text for text in texts)
    if settings.context == "dependency":
        from ..parsing.ginza import parse  # imports spaCy, which the other contexts do without

        return count_docs(parse(texts), settings)
    tally = Tally(settings)
    tally.add_units(text_units(texts, settings))
    return tally.counts()


def count_docs(docs: Iterable[Doc], settings: CountSettings) -> Counts:
    tally = Tally(settings)
    if settings.context == "dependency":
        for batch in batched(filter(len, docs), _BATCH_TOKENS):
            tally.add_bunsetsu(doc_bunsetsu(batch, settings))
    else:
        tally.add_units(doc_units(docs, settings))
    return tally.counts()


def _texts(files: list[Path], column: str | None) -> Iterator[str]:
    skipped, first = 0, ""
    for record in read_records(files, labelled=False, column=column):
        if record.error:
            skipped, first = skipped + 1, first or f"{record.origin}: {record.error}"
        else:
            yield with_whole_words(record)[1]
    if skipped:
        logger.warning("Unreadable lines or rows are left out: %d. The first is %s", skipped, first)
