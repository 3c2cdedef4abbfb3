"""A dictionary sense as people read it in a drop-down: ``screwdriver [jmdict:1088950.2]``."""

import re

_CHOICE = re.compile(r".*\[(jmdict:\d+\.\d+)\]", re.DOTALL)
_DESCRIPTION_CHARS = 70


def choice(sense: str, description: str) -> str:
    cut = len(description) > _DESCRIPTION_CHARS
    return f"{description[:_DESCRIPTION_CHARS]}{'…' * cut} [{sense}]"


def chosen_sense(label: str) -> str:
    """The id in a `choice`. Any other label is its own id."""
    match = _CHOICE.fullmatch(label)
    return match[1] if match else label
