"""Finding and ranking the words of a model's inventory."""

from collections.abc import Iterator, Sequence

from ..finding.occurrences import Occurrence
from ..model.term import LITERAL
from ..parsing.tokens import Tokens
from ..ranking.candidates import Candidates
from ..ranking.dictionary import Dictionary
from ..ranking.protocol import Ranker
from .own_terms import Ranked, without_replaced


class DictionaryWords:
    def __init__(self, dictionary: Dictionary, ranker: Ranker[Candidates]) -> None:
        self._dictionary = dictionary
        self._ranker = ranker

    def find(self, tokens: Tokens) -> Iterator[Ranked]:
        """Every word and expression, in text order."""
        questions = [*self._dictionary.expressions(tokens), *self._dictionary.words(tokens)]
        ranked = zip([at for at, _ in questions], self._ranker.rank(tokens, questions), strict=True)
        return without_replaced((at, ranking) for at, ranking in ranked if ranking.best.sense != LITERAL)

    def at_marks(self, tokens: Tokens, marks: Sequence[tuple[Occurrence, str | None]]) -> list[Ranked | None]:
        """For each marked occurrence and the lemma given with it. None where the inventory lacks it."""
        phrases = {(at.first, at.last): (at, own) for at, own in self._dictionary.expressions(tokens)}
        asked = (
            phrases.get((at.first, at.last)) or self._dictionary.marked(tokens, at, lemma)
            for at, lemma in marks
        )
        questions = {n: question for n, question in enumerate(asked) if question}
        rankings = dict(zip(questions, self._ranker.rank(tokens, list(questions.values())), strict=True))
        return [(questions[n][0], rankings[n]) if n in rankings else None for n in range(len(marks))]
