"""What every ranker takes and gives."""

from typing import NamedTuple, Protocol

from ..finding.occurrences import Occurrence
from ..parsing.tokens import Tokens
from ..records import Answer


class Option(NamedTuple):
    """One sense that an occurrence may have, as users see it."""

    lemma: str
    sense: str
    gloss: str | None = None
    reading: str | None = None
    paraphrase: str | None = None


class Ranking(NamedTuple):
    best: Option
    scores: tuple[tuple[str, float], ...]
    """Every candidate's id and probability, best first."""
    basis: str
    commonest: str
    """The sense that would win if the context were not seen."""
    novel: bool = False
    familiarity: float = 0.0
    """The cosine of the context to the nearest sense's examples."""
    confidence: float | None = None
    """The probability that the span is right too, where that was in doubt."""

    @property
    def probability(self) -> float:
        """That of the best sense, given that the span is right."""
        _, probability = self.scores[0]
        return probability

    @property
    def score(self) -> float:
        return self.probability if self.confidence is None else self.confidence

    def answer(self, tokens: Tokens, at: Occurrence, *, own: bool) -> Answer:
        best = self.best
        return Answer(
            start=at.start,
            end=at.end,
            lemma=best.lemma,
            sense=best.sense,
            gloss=best.gloss,
            score=self.score,
            reading=best.reading,
            paraphrase=best.paraphrase,
            basis=self.basis,
            novel=self.novel,
            scores=self.scores,
            commonest=self.commonest,
            gap=(int(tokens.start[at.gap[0]]), int(tokens.end[at.gap[-1]])) if at.gap else None,
            own=own,
        )


type Ranked = tuple[Occurrence, Ranking]


class Ranker[Questions](Protocol):
    """Ranks the candidate senses of a batch of occurrences. Each ranker has its own form of questions."""

    def rank(self, tokens: Tokens, questions: Questions) -> list[Ranking]: ...
