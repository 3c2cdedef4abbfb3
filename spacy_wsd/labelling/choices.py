"""The senses that a sheet's drop-down offers."""

from functools import cache

from ..formats.choices import choice
from ..inventory.jmdict import JMdict
from ..model.folder import DICTIONARY, load_model
from ..model.term import LITERAL, Term
from ..parsing.sudachi import normalised
from ..ranking.dictionary import Dictionary
from ..ranking.evidence import Word


def term_choices(name: str, term: Term) -> dict[str, str]:
    """Its senses; then the dictionary's others, unless its labels are all the user's own."""
    own = {sense.id: sense.id for sense in term.senses}
    return own | dictionary_choices(name) if any(map(JMdict().entry_of, own)) else own


def dictionary_choices(name: str) -> dict[str, str]:
    """JMdict's senses of the word, with the bundled model's paraphrases and its common senses first."""
    if not (candidates := _dictionary().candidates(Word(name, normalised(name)))):
        return {}
    weights = candidates.weights.copy()
    if term := candidates.term:
        weights[: len(term.senses)] *= term.prior
    ranked = (candidates.options[n] for n in (-weights).argsort(kind="stable"))
    options = [option for option in ranked if option.sense != LITERAL]
    several_readings = len({option.reading for option in options}) > 1
    choices = {}
    for option in options:
        parts = several_readings and option.reading, option.paraphrase, option.gloss
        choices[option.sense] = choice(option.sense, " / ".join(part for part in parts if part))
    return choices | ({LITERAL: LITERAL} if name in JMdict().expressions() else {})


@cache
def _dictionary() -> Dictionary:
    return Dictionary(load_model(DICTIONARY), JMdict())
