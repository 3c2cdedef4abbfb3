"""How a caller follows a long job, and shares it out."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .records import Mapper

type Progress = Callable[[Any, str], Iterable[Any]]
"""Given items and a description, it yields the items. ``operator.length_hint`` tells how many they are."""


def unfollowed[T](items: Iterable[T], description: str) -> Iterable[T]:
    return items


@dataclass(frozen=True)
class Monitor:
    progress: Progress = unfollowed
    observed: Callable[[Mapping[str, Any]], None] = lambda terms: None
    """Sees each term's features once in training, so that it can measure something without another parse."""
    mapper: Mapper = map
    """Where unlabelled text is searched for the terms."""


SILENT = Monitor()
