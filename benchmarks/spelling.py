"""How often the spelling step changes ordinary sentences, what it costs, and how many it restores.

To be restored, a sentence is first rewritten by rule. It counts if Sudachi then finds its words again.
"""

import argparse
import random
import re
import time
from collections.abc import Callable
from pathlib import Path

from spacy_wsd.parsing.spelling import respell
from spacy_wsd.parsing.sudachi import morphemes

TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
FULL_SIZE = str.maketrans("っゃゅょ", "つやゆよ")
H_ROW = str.maketrans("わいうえ", "はひふへ")
OLD_WORDS = {"いる": "ゐる", "よう": "やう", "そう": "さう", "だろう": "だらう", "でしょう": "でせう"}


def old_kana(sentence: str) -> str:
    words = []
    for morpheme in morphemes(sentence):
        word = morpheme.surface()
        if "ワア行" in morpheme.part_of_speech()[4]:
            word = word[:-1] + word[-1].translate(H_ROW)
        words.append(OLD_WORDS.get(word, word).translate(FULL_SIZE))
    return "".join(words)


def stretched(sentence: str) -> str:
    """Each adjective that ends in い gets a long vowel before it."""
    words = ((m.surface(), m.part_of_speech()[0] == "形容詞") for m in morphemes(sentence))
    return "".join(
        re.sub("(?<=.)い$", "ーい", word) if is_adjective else word for word, is_adjective in words
    )


def wrapped(sentence: str) -> str:
    """A line break at a random place inside a word."""
    inside = [at for m in morphemes(sentence) for at in range(m.begin() + 1, m.end()) if at > 10]
    at = random.Random(sentence).choice(inside) if inside else 0
    return f"{sentence[:at]}\n{sentence[at:]}" if at else sentence


REWRITINGS: dict[str, Callable[[str], str]] = {
    "old kana": old_kana,
    "katakana for hiragana": lambda sentence: sentence.translate(TO_KATAKANA),
    "stretched adjectives": stretched,
    "wrapped in a word": wrapped,
}


def words_of(text: str) -> list[str]:
    return [morpheme.normalized_form() for morpheme in morphemes(text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("corpus"))
    parser.add_argument("--sentences", type=int, default=5000, help="How many of each genre.")
    args = parser.parse_args()
    sample = []
    for path in sorted(args.corpus.glob("*genres/*.txt")):
        sentences = path.read_text("utf-8").splitlines()[-args.sentences :]
        started = time.process_time()
        changed = sum(respell(sentence).is_changed for sentence in sentences)
        microseconds = 1e6 * (time.process_time() - started) / len(sentences)
        print(f"{path.stem}: {changed / len(sentences):.2%} changed, {microseconds:.0f} µs a sentence")
        sample += sentences[: args.sentences // 5] if path.stem in ("books", "chat") else []
    for name, rewrite in REWRITINGS.items():
        pairs = [(words_of(plain), odd) for plain in sample if (odd := rewrite(plain)) != plain]
        before = sum(words_of(odd) == words for words, odd in pairs) / len(pairs)
        after = sum(words_of(respell(odd).text) == words for words, odd in pairs) / len(pairs)
        print(f"{name}: {len(pairs)} sentences, {before:.0%} right as they are, {after:.0%} respelled")


if __name__ == "__main__":
    main()
