"""The mentions that `count`, `check` and `report` all count, so that their figures agree."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from ..cooccurrence.mentions import Batch, MentionReader, WordMention
from ..finding.other_spellings import OtherSpellings
from ..finding.terms import inferred_lemma, inside_compound
from ..parsing.tokens import Tokens
from ..records import Record
from ..tagging.tagger import Tagger

logger = logging.getLogger(__name__)

_QUOTED_CHARS = 6
_QUOTED_ROWS = 3


class CountedMentions:
    """Reads the mentions of ``words``, or of all that the model knows, and warns of what may be missed.

    A word of the dictionary is known by how it is written, not by the entry that it was given, so that ライン
    is one word whether it means a line or the app.
    """

    def __init__(self, tagger: Tagger, words: Iterable[str] = ()) -> None:
        self.reader = MentionReader(tagger, words, every_word=True)
        terms, chosen = tagger.model.terms, self.reader.words
        own = {name: term.forms for name, term in terms.items() if term.is_own and name in (chosen or terms)}
        self.other_spellings = OtherSpellings(own)
        self._any_term = re.compile("|".join(map(re.escape, sorted(own, key=len, reverse=True))) or "(?!)")
        self.uncounted: dict[str, dict[str, str]] = defaultdict(dict)
        """For each own term, a quotation from each row that has its characters but no mention of it."""
        self._written: dict[str, Counter[str]] = defaultdict(Counter)

    def read(self, records: Iterable[Record]) -> Iterator[Batch]:
        for batch in self.reader.read(map(self._noted, records)):
            mentions = [self._as_written(mention, batch.relations.tokens) for mention in batch.mentions]
            for mention in mentions:
                self.uncounted.get(mention.word, {}).pop(mention.record.origin, None)
            yield batch._replace(mentions=mentions)
        self.other_spellings.warn()
        for term, rows in self.uncounted.items():
            if rows:
                shown = ", ".join(
                    f"{origin} {quoted!r}" for origin, quoted in islice(rows.items(), _QUOTED_ROWS)
                )
                logger.warning(
                    "Rows that contain %s, but not as that term, are not counted: %d (%s).",
                    term,
                    len(rows),
                    shown,
                )

    def names(self) -> dict[str, str]:
        """What to call each word that was read: its commonest spelling, if no other word has that."""
        commonest = {word: min(own, key=lambda s: (-own[s], s)) for word, own in self._written.items()}
        claims = Counter(spelling for word, name in commonest.items() for spelling in {word, name})
        return {word: name if claims[name] == 1 else word for word, name in commonest.items()}

    def _noted(self, record: Record) -> Record:
        self.other_spellings.look(record)
        for match in () if record.span or record.error else self._any_term.finditer(record.text):
            quoted = record.text[max(0, match.start() - _QUOTED_CHARS) : match.end() + _QUOTED_CHARS]
            self.uncounted[match[0]].setdefault(record.origin, quoted)
        return record

    def _as_written(self, mention: WordMention, tokens: Tokens) -> WordMention:
        word, at = mention.word, mention.at
        spelling = word
        if not (mention.answer.own or self.reader.words or at.first < at.last):
            # Sudachi's normalised form joins a word's spellings, but is often a rare one, as 為る for する.
            word, spelling = inferred_lemma(tokens, at), inside_compound(tokens, at) or tokens.lemmas[at.last]
        self._written[word][spelling] += 1
        return mention._replace(word=word)
