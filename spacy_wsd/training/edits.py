"""Changes to the user's terms that need no new examples: other spellings, and the names of senses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..errors import InputError
from ..finding.terms import forms_of_name
from ..formats.inputs import strings
from ..model.core import Model
from ..model.term import Term
from ..progress import Monitor
from .changes import relabel


def with_spellings(
    model: Model, added: Mapping[str, Iterable[str]], dropped: Mapping[str, Iterable[str]]
) -> Model:
    """Each mapping gives spellings for some terms. Such a form has a count of 0, as no example shows it."""
    terms = dict(model.terms)
    for name in dict.fromkeys([*added, *dropped]):
        term = _own_term(model, name)
        forms = {form: 0 for each in strings(added.get(name, ())) for form in forms_of_name(each)}
        forms.update(term.forms)
        for spelling in strings(dropped.get(name, ())):
            if not (unwanted := (forms_of_name(spelling) - forms_of_name(name)) & forms.keys()):
                raise InputError(f"{spelling} is not among the other spellings of {name}.")
            if any(forms[form] for form in unwanted):
                raise InputError(f"Examples of {name} are spelt {spelling}. Take them out with `remove`.")
            forms = {form: count for form, count in forms.items() if form not in unwanted}
        terms[name] = replace(term, forms=dict(sorted(forms.items())))
    return replace(model, terms=terms)


def with_renamed_senses(
    model: Model, names: Mapping[str, str], terms: Sequence[str], monitor: Monitor
) -> Model:
    """``names`` gives the new name for each old one. Senses that end with one name are merged."""
    chosen = terms or [name for name, term in model.terms.items() if term.is_own]
    senses = [(name, sense) for name in chosen for sense in _own_term(model, name).senses]
    for old, new in names.items():
        if not new.strip():
            raise InputError(f"The sense {old} needs a new name.")
        if not (found := [sense for _, sense in senses if sense.id == old]):
            known = ", ".join(dict.fromkeys(sense.id for _, sense in senses))
            raise InputError(f"There is no sense {old} to rename. The senses are: {known}.")
        if any(sense.share for sense in found):
            raise InputError(
                f"{old} comes from a table of senses. Change it there, and make the model again."
            )
    return relabel(model, {name for name, sense in senses if sense.id in names}, names, monitor=monitor)


def _own_term(model: Model, name: str) -> Term:
    if name not in model.terms or not model.terms[name].is_own:
        raise InputError(f"{name} is not one of your terms in this model.")
    return model.terms[name]
