"""Wrong readings of kanji words on annotated Wikipedia articles: ours, and Sudachi's for the same words.

A mention counts if it has a kanji, and begins and ends where both the annotation and Sudachi cut the text.
Words that the annotation spells out with letters or digits are left out.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sudachipy import SplitMode

from spacy_wsd.building.sources import stored_files
from spacy_wsd.building.wikipedia import AnnotatedSentence, AnnotatedWord, annotated_sentences
from spacy_wsd.model.folder import load_model
from spacy_wsd.parsing.kana import KANJI
from spacy_wsd.parsing.sudachi import hiragana, morphemes
from spacy_wsd.records import Answer, Record
from spacy_wsd.tagging.records import tag_records
from spacy_wsd.tagging.tagger import Tagger

HAS_KANJI = re.compile(f"[{KANJI}]")
HAS_LATIN = re.compile("[0-9A-Za-z]")


class Compared(NamedTuple):
    answer: Answer
    before: str
    text: str
    right: str
    is_ours_right: bool
    is_sudachi_right: bool


def is_reading(words: Sequence[AnnotatedWord], reading: str) -> bool:
    options = ("|".join(re.escape(hiragana(each.strip())) for each in word.readings) for word in words)
    return bool(re.fullmatch("".join(f"(?:{own})" for own in options), hiragana(reading)))


def sudachi_reading(text: str, start: int, end: int) -> str | None:
    """By its longest units that fit the span."""
    for mode in SplitMode.C, SplitMode.B, SplitMode.A:
        inside = [m for m in morphemes(text, mode) if start <= m.begin() and m.end() <= end]
        if sum(len(m.surface()) for m in inside) == end - start:
            return "".join(m.reading_form() for m in inside)
    return None


def compare(sentence: AnnotatedSentence, answers: Sequence[Answer]) -> Iterator[Compared]:
    for answer in answers:
        text = sentence.text[answer.start : answer.end]
        words = [word for word in sentence.words if answer.start <= word.start and word.end <= answer.end]
        right = "".join(word.reading for word in words)
        is_whole = sum(word.end - word.start for word in words) == len(text)
        if not is_whole or not HAS_KANJI.search(text) or HAS_LATIN.search(right):
            continue
        if sudachis := sudachi_reading(sentence.text, answer.start, answer.end):
            verdicts = is_reading(words, answer.surface_reading or ""), is_reading(words, sudachis)
            yield Compared(answer, sentence.text[: answer.start][-4:], text, right, *verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("corpus"))
    parser.add_argument("--model", default="dictionary")
    parser.add_argument("--tuning", action="store_true", help="Use the tuning articles, and list the errors.")
    args = parser.parse_args()
    files = stored_files(args.corpus, "wikipedia-annotated")
    sentences = list(annotated_sentences(files, "tuning" if args.tuning else "report"))
    tagged = tag_records([Tagger(load_model(args.model))], (Record(each.text) for each in sentences))
    words = [
        word for each, (_, answers) in zip(sentences, tagged, strict=True) for word in compare(each, answers)
    ]
    wrong = [word for word in words if not word.is_ours_right]
    if args.tuning:
        errors = Counter((w.text, w.answer.reading, w.answer.surface_reading, w.right) for w in wrong)
        before = {word.text: word.before for word in wrong}
        for (text, reading, ours, right), count in errors.most_common():
            print(f"{count}\t{before[text]}【{text}】\tentry {reading}\tread {ours}\tright {right}")
    sudachis = sum(not word.is_sudachi_right for word in words)
    print(
        f"{len(words):,} words. Wrong: ours {len(wrong)}, Sudachi's {sudachis}; {len(wrong) / sudachis:.2f}"
    )


if __name__ == "__main__":
    main()
