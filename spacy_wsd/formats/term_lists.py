"""Lists of terms, each with its other spellings, as in ``ライン=LINE``."""

import re
from collections.abc import Iterable

_SEPARATOR = re.compile(r"[=＝]")


def terms_with_spellings(lines: Iterable[str]) -> dict[str, list[str]]:
    """Each line has a term, and each other spelling after an ``=``. Empty lines are skipped."""
    terms: dict[str, list[str]] = {}
    for line in lines:
        if parts := [part.strip() for part in _SEPARATOR.split(line) if part.strip()]:
            terms.setdefault(parts[0], []).extend(parts[1:])
    return terms
