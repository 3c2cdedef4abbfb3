"""Co-occurrence for each sense of a word, from text that is tagged on the way."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..formats.inputs import Source, records_of
from ..formats.lengths import followed
from ..model.folder import DICTIONARY, load_model
from ..progress import SILENT, Monitor
from ..records import Record
from ..tagging.tagger import Tagger
from .mentions import MentionReader
from .senses import SenseTable, SenseTally


class SenseCooccurrence(SenseTable):
    """What each sense of a word goes with, and the words that are used like it."""

    @classmethod
    def from_texts(cls, texts: Iterable[str], **options: Any) -> SenseCooccurrence:
        """Count a stream of texts. The options are those of `from_files`."""
        return cls.from_files(map(Record, [texts] if isinstance(texts, str) else texts), **options)

    @classmethod
    def from_files(
        cls,
        source: Source,
        *,
        model: str | Path = DICTIONARY,
        column: str | None = None,
        words: Iterable[str] = (),
        threshold: float = 0.0,
        parse_all: bool = True,
        monitor: Monitor = SILENT,
    ) -> SenseCooccurrence:
        """Count the senses of ``words``, or of every word that the model has examples of.

        Without ``parse_all``, the senses are compared only with the text that may hold one of the words.
        """
        records = records_of(source, labelled=False, column=column)
        reader = MentionReader(Tagger(load_model(model), threshold=threshold), words, parse_all=parse_all)
        tally = SenseTally()
        for batch in reader.read(followed(records, source, monitor.progress, "Counting")):
            tally.add(batch.word_links(), batch.uses())
        reader.check_found(tally.senses)
        return cls(tally)
