"""The sentences that a report shows of each word, gathered in one pass."""

from collections.abc import Mapping

from ..cooccurrence.mentions import WordMention
from ..cooccurrence.relations import Relations
from ..cooccurrence.settings import LIGHT_WORDS
from ..counting.groups import FileNames
from ..counting.tally import WordTally
from ..training.sample import rank
from .lines import Context, Line, Lowest

DOUBTFUL_BELOW = 0.6
LINES = 400
LINES_PER_LIST = 20
_LINES_PER_LISTED_SENSE = 100  # the dictionary's thousands of senses are all sampled until the end
_NEAR_TOKENS = 25
_ONE_SIDED = 0.9  # a word whose commonest sense has more than this share is hardly ambiguous here


class Findings:
    """Of one word."""

    def __init__(self, files: FileNames) -> None:
        self._files = files
        self.is_marked = False
        self.n_novel = self.n_unsure = 0
        self.samples: dict[str | None, Lowest] = {}
        self.unsure, self.novel = Lowest(LINES_PER_LIST), Lowest(LINES_PER_LIST)

    def add(self, mention: WordMention, relations: Relations) -> None:
        answer = mention.answer
        context = Context.of(mention.text, answer.start, answer.end)
        key = rank(context.example())

        def line() -> Line:
            origin, lemmas = self._files.origin(mention.record), _lemmas(mention, relations, context)
            return Line(context, answer.sense, answer.scores[:2], origin, lemmas=lemmas)

        if answer.sense not in self.samples:
            self.samples[answer.sense] = Lowest(LINES if answer.own else _LINES_PER_LISTED_SENSE)
        self.is_marked |= bool(mention.record.span or mention.record.senses)
        self.samples[answer.sense].offer(key, line)
        if answer.novel:
            self.n_novel += 1
            self.novel.offer(key, line)
        elif answer.score < DOUBTFUL_BELOW:
            self.n_unsure += 1
            self.unsure.offer((round(answer.score, 3), key), line)


def _lemmas(mention: WordMention, relations: Relations, context: Context) -> tuple[str, ...]:
    """Of its collocates and the other words in the line, where the line does not spell them so."""
    tokens, at, text = relations.tokens, mention.at, "".join(context)
    doc = tokens.doc[at.first]
    near = range(
        max(tokens.bounds[doc], at.first - _NEAR_TOKENS), min(tokens.bounds[doc + 1], at.last + _NEAR_TOKENS)
    )
    words = [relations.words[i] for i in near if tokens.words[i] in text]
    words += [word for _, word in relations.of_occurrence(at)]
    return tuple(word for word in dict.fromkeys(words) if word and word not in text)


def by_interest(
    tallies: Mapping[str, WordTally], found: Mapping[str, Findings], names: Mapping[str, str]
) -> list[str]:
    """Own terms, marked words, and then words that are ambiguous in this text, each by frequency."""

    def interest(word: str) -> tuple[bool, bool, bool, int, str]:
        counts, is_own, is_marked = tallies[word].counts, tallies[word].is_own, found[word].is_marked
        is_dull = names[word] in LIGHT_WORDS or max(counts.values()) > _ONE_SIDED * counts.total()
        return not is_own, not is_marked, is_dull and not (is_own or is_marked), -counts.total(), word

    return sorted(tallies, key=interest)
