"""A fair sample of each term's unlabelled examples from a stream of any length, in bounded memory.

Examples are ranked by a hash of their text and the first are kept, so the sample depends neither on the
order of the input nor on how it was divided between runs.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from hashlib import blake2b
from itertools import chain

from spacy.util import minibatch

from ..features.views import Views
from ..finding.terms import TermFinder
from ..learners.graph import Example
from ..parsing.chunks import analysable, batches, passage_around, passages
from ..records import Mapper, Record
from .observed import ANYWHERE, Observed, observe

logger = logging.getLogger(__name__)

_BATCH_CHARS = 50_000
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
    records: Iterable[Record], names: Collection[str], finder: TermFinder, *, cap: int, mapper: Mapper = map
) -> dict[str, list[Example]]:
    """For each term, enough texts to give ``cap`` examples, in the order in which they should be tried."""
    kept: dict[str, dict[tuple[bytes, int], Example]] = defaultdict(dict)
    limit = cap * _SPARE
    texts = batches(_readable(records), lambda record: len(record.text), _BATCH_CHARS)
    for name, example in chain.from_iterable(mapper(partial(_leads, set(names), finder), texts)):
        kept[name].setdefault(rank(example), example)
        if len(kept[name]) > 2 * limit:
            kept[name] = dict(sorted(kept[name].items())[:limit])
    return {name: [example for _, example in sorted(leads.items())[:limit]] for name, leads in kept.items()}


def observe_leads(
    name: str,
    leads: Iterable[Example],
    views: Views,
    finder: TermFinder | None,
    *,
    room: int,
    taken: set[tuple[str, int]],
) -> list[Observed]:
    """The first ``room`` occurrences by rank whose places are not in ``taken``, to which they are added."""
    parts = []
    rounds = minibatch(sorted(leads, key=_stored_first), room) if room else ()  # a small cap needs few parses
    for part in chain.from_iterable(observe(name, each, views, finder) for each in rounds):
        rows = {example.place: n for n, example in reversed(list(enumerate(part.examples)))}
        parts.append(part.take(sorted(n for place, n in rows.items() if place not in taken)[:room]))
        taken |= {example.place for example in parts[-1].examples}
        if not (room := room - len(parts[-1].examples)):
            break
    return parts


def _stored_first(example: Example) -> tuple[bytes, bool, int]:
    """By rank; within a text, a placed example goes before a search, which would only find it again."""
    text, start = rank(example)
    return text, start < 0, start


def _readable(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if record.error:
            logger.warning("%s: %s. It is left out.", record.origin, record.error)
        else:
            yield record


def _leads(names: Collection[str], finder: TermFinder, records: list[Record]) -> list[tuple[str, Example]]:
    leads = []
    for record in records:
        if record.span and record.lemma in names:
            leads.append((record.lemma or "", example_of(record)._replace(sense=None)))
        elif not (record.span and record.lemma):  # else it marks another term
            for _, text in passages(analysable(record.text)):
                anywhere = Example(text, ANYWHERE, ANYWHERE, None, record.origin, record.genre)
                leads += [(name, anywhere) for name in finder.possible_terms(text)]
    return leads
