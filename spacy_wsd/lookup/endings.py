"""Where an inflected word ends once its auxiliaries are counted in: 言った for 言っ."""

from ..finding.occurrences import Occurrence
from ..parsing.tokens import Tokens

_OPEN_FORMS = "未然形", "連用形", "仮定形", "語幹"
_CONNECTIVES = {"て", "で", "ば", "たり", "だり", "ながら", "つつ", "ちゃ", "じゃ"}


def inflected_end(tokens: Tokens, at: Occurrence) -> int:
    """The offset after the last ending. It is ``at.end`` for a word without any."""
    last = at.last
    if at.end < tokens.end[last]:
        return at.end
    while (
        last + 1 < len(tokens) and tokens.start[last + 1] == tokens.end[last] and _is_ending(tokens, last + 1)
    ):
        last += 1
    return int(tokens.end[last])


def _is_ending(tokens: Tokens, index: int) -> bool:
    """Only a form that cannot end a sentence takes an ending, so です of 高いです is none."""
    word, tag = tokens.words[index], tokens.tags[index]
    if word == "でし" and tokens.words[index - 2 : index] == ["ませ", "ん"]:
        return True
    morph = tokens.vocab.strings[int(tokens.morph[index - 1])]
    if not morph.partition("Inflection=")[2].partition("|")[0].partition(";")[2].startswith(_OPEN_FORMS):
        return False
    is_negation = tokens.norms[index] == "無い"
    return "助動詞" in tag or is_negation or (tag.startswith("助詞") and word in _CONNECTIVES)
