"""The senses that a sheet's drop-down offers."""

from ..formats.choices import choice
from ..inventory.compiled import Inventory
from ..model.knowledge import bundled_jmdict
from ..model.term import LITERAL, Term
from ..ranking.listed import word_options


def term_choices(name: str, term: Term) -> dict[str, str]:
    """Its senses; then the dictionary's others, unless its labels are all the user's own."""
    own = {sense.id: sense.id for sense in term.senses}
    return own | dictionary_choices(name) if any(id_.startswith("jmdict:") for id_ in own) else own


def dictionary_choices(name: str, inventory: Inventory | None = None) -> dict[str, str]:
    """The word's senses in an inventory, by default JMdict, with paraphrases and the commonest first."""
    inventory = inventory or bundled_jmdict()
    if not (options := word_options(name, inventory)):
        return {}
    several_readings = len({option.reading for option in options}) > 1
    choices = {}
    for option in options:
        parts = several_readings and option.reading, option.paraphrase, option.gloss
        choices[option.sense] = choice(option.sense, " / ".join(part for part in parts if part))
    is_phrase = any("expression" in entry.senses[0].parts for entry in inventory.lookup(name))
    return choices | ({LITERAL: LITERAL} if is_phrase else {})
