"""Learning the table of `spacy_wsd.readings.voicing`: ``python -m spacy_wsd.building.voicing corpus``."""

import argparse
import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from ..files import replacing
from ..parsing.kana import KANJI, unvoiced
from ..parsing.sudachi import readings_of
from ..readings.voicing import ANYTHING, CONTEXT_CHARS, TABLE, Voicing
from .sources import stored_files
from .wikipedia import AnnotatedSentence, annotated_sentences

_BEGINS_WITH_KANJI = re.compile(f"[{KANJI}]")
_LEAST_COMPOUNDS = 2


def learn_voicing(sentences: Iterable[AnnotatedSentence]) -> Iterator[Voicing]:
    """Each word's usual sound in compounds, if enough of them show it, and then the exceptions."""
    heard: dict[tuple[str, str], dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for use in _compound_uses(sentences):
        heard[use.word, use.reading][use.before][use.spoken] += 1
    for (word, reading), compounds in sorted(heard.items()):
        spoken_after = {before: counts.most_common(1)[0][0] for before, counts in sorted(compounds.items())}
        sounds = {*spoken_after.values(), *(own for own in readings_of(word) if unvoiced(own) == reading)}
        if len(sounds) < 2:
            continue
        [(usual, count)] = Counter(spoken_after.values()).most_common(1)
        is_settled = count >= _LEAST_COMPOUNDS and count > len(spoken_after) / 2
        if is_settled:
            yield Voicing(ANYTHING, word, reading, usual)
        for before, spoken in spoken_after.items():
            if not is_settled or spoken != usual:
                yield Voicing(before, word, reading, spoken)


def _compound_uses(sentences: Iterable[AnnotatedSentence]) -> Iterator[Voicing]:
    for sentence in sentences:
        for earlier, later in pairwise(sentence.words):
            word = sentence.text[later.start : later.end]
            follows_noun = earlier.pos in ("名詞", "接尾辞", "接頭辞") and earlier.sub_pos != "数詞"
            if follows_noun and _BEGINS_WITH_KANJI.match(word) and len(later.readings) == 1:
                before = sentence.text[: later.start][-CONTEXT_CHARS:]
                yield Voicing(before, word, unvoiced(later.reading), later.reading)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the package's table of voicing in compounds.")
    parser.add_argument("corpus", type=Path, help="The folder that `spacy-wsd corpora fetch` filled.")
    sentences = annotated_sentences(stored_files(parser.parse_args().corpus, "wikipedia-annotated"), "train")
    with replacing(TABLE) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(
            [Voicing._fields, *learn_voicing(sentences)]
        )


if __name__ == "__main__":
    main()
