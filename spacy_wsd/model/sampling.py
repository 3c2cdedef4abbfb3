"""A fair sample of each term's unlabelled examples from a stream of any length, in bounded memory.

Examples are ranked by a hash of their text and the first are kept, so the sample depends neither on the
order of the input nor on how it was divided between runs.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b

from ..features.terms import TermFinder
from ..graph.store import Example
from ..parsing.chunks import analysable, passage_around, passages
from ..records import Record
from .observing import ANYWHERE

logger = logging.getLogger(__name__)

_SPARE = 10  # a text that may hold a term often turns out not to, once it is parsed


def rank(example: Example) -> tuple[bytes, int]:
    return blake2b(example.text.encode(), digest_size=8).digest(), example.start


def example_of(record: Record) -> Example:
    """From a record with a span. Of a long text, only the sentences near the span are kept."""
    start, end = record.span or (0, 0)
    offset, text = passage_around(record.text, start, end)
    sense = record.senses[0] if record.senses else None
    return Example(analysable(text), start - offset, end - offset, sense, record.origin, record.genre)


def sample(
    records: Iterable[Record], names: Collection[str], finder: TermFinder, *, cap: int
) -> dict[str, list[Example]]:
    """For each term, enough texts to give ``cap`` examples, in the order in which they should be tried."""
    kept: dict[str, dict[tuple[bytes, int], Example]] = defaultdict(dict)
    limit = cap * _SPARE
    for name, example in _leads(records, names, finder):
        kept[name].setdefault(rank(example), example)
        if len(kept[name]) > 2 * limit:
            kept[name] = dict(sorted(kept[name].items())[:limit])
    return {name: [example for _, example in sorted(leads.items())[:limit]] for name, leads in kept.items()}


def _leads(
    records: Iterable[Record], names: Collection[str], finder: TermFinder
) -> Iterator[tuple[str, Example]]:
    for record in records:
        if record.error:
            logger.warning("%s: %s. It is left out.", record.origin, record.error)
        elif record.span and record.lemma in names:
            yield record.lemma or "", example_of(record)._replace(sense=None)
        elif not (record.span and record.lemma):  # else it marks another term
            for _, text in passages(analysable(record.text)):
                for name in finder.possible_terms(text):
                    yield name, Example(text, ANYWHERE, ANYWHERE, None, record.origin, record.genre)
