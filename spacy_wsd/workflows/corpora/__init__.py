"""The public corpora: `fetch` verifies them, and `build` makes the benchmarks and training text."""

from .building import build
from .sources import fetch

__all__ = ["build", "fetch"]
