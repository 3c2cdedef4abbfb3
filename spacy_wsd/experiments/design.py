"""Which trials each table compares."""

from dataclasses import dataclass

from ..learners import DEFAULT_METHOD, METHODS
from .trials import Condition

SAME_SOURCE = "same source"
ALL_GENRES = "all genres"
SVM = Condition("svm")
COMPARED = ("planetoid", DEFAULT_METHOD)
_SUPERVISED = ("mfs", "svm")
_LABELS = (5, 10, 20, 50, 100, 200, 500)


@dataclass(frozen=True)
class Design:
    genres: tuple[str, ...]
    same_source: bool
    """Whether there is also unlabelled text from the source of the labelled examples."""
    most_labels: int
    """Of any word."""

    @property
    def text(self) -> str:
        """The unlabelled text wherever genres are not compared. It is never chosen by its score."""
        return SAME_SOURCE if self.same_source else ALL_GENRES

    def usual(self, method: str) -> Condition:
        sources = (SAME_SOURCE,) if self.same_source else self.genres
        return Condition(method, () if method in _SUPERVISED else sources)

    def by_text(self, method: str) -> list[tuple[str, Condition]]:
        return [
            ("none", Condition(method)),
            *((genre, Condition(method, (genre,))) for genre in self.genres),
            (ALL_GENRES, Condition(method, self.genres)),
            *((f"{how} of all", Condition(method, self.genres, how)) for how in ("random", "closest")),
            *([(SAME_SOURCE, self.usual(method))] if self.same_source else []),
        ]

    @property
    def by_method(self) -> dict[str, Condition]:
        methods = dict.fromkeys(
            [*_SUPERVISED, *(name for name in METHODS if name not in COMPARED), *COMPARED]
        )
        return {name: self.usual(name) for name in methods} | {"svm, rich views": SVM._replace(views="rich")}

    @property
    def by_labels(self) -> dict[str, dict[int, Condition]]:
        lines = {name: self.usual(name) for name in (*_SUPERVISED, *COMPARED)}
        lines[f"{DEFAULT_METHOD}, labelled only"] = Condition(DEFAULT_METHOD)
        fewer = [count for count in _LABELS if count < self.most_labels]
        return {
            name: {count: trial._replace(labels=count) for count in fewer} | {self.most_labels: trial}
            for name, trial in lines.items()
        }

    @property
    def trials(self) -> list[Condition]:
        """Each once, however many tables show it."""
        by_text = [trial for method in COMPARED for _, trial in self.by_text(method)]
        by_labels = [trial for line in self.by_labels.values() for trial in line.values()]
        return list(dict.fromkeys([*by_text, *self.by_method.values(), *by_labels]))
