"""Joining the answers of several models for one text."""

from collections.abc import Sequence

from ..records import Answer


def merge(earlier: Sequence[Answer], later: Sequence[Answer]) -> list[Answer]:
    """Where two overlap, an answer beats a withheld one, then an own term the dictionary, then the later."""
    if not earlier or not later:
        return [*earlier, *later]
    strongest: list[dict[int, tuple[bool, bool, int]]] = [{}, {}]
    entries = [
        (mention, side, (mention.sense is not None, mention.own, side))
        for side, mentions in enumerate((earlier, later))
        for mention in mentions
    ]
    for mention, side, strength in sorted(entries, key=lambda entry: entry[2]):
        strongest[side].update(dict.fromkeys(mention.characters, strength))
    kept = [
        mention
        for mention, side, strength in entries
        if all(strongest[1 - side].get(offset, strength) <= strength for offset in mention.characters)
    ]
    return sorted(kept, key=lambda mention: (mention.start, -mention.end))
