"""Changing a model's examples, and refitting the terms concerned. Training is a change to an empty model."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from ..errors import InputError
from ..finding.terms import TermFinder, forms_of_name
from ..learners import DEFAULT_METHOD
from ..learners.graph import Example, dump_graphs
from ..model.core import Model
from ..model.knowledge import bundled_knowledge
from ..model.term import Term, TermSense
from ..parsing.ginza import parser_versions, remembering_parses
from ..progress import SILENT, Monitor
from ..records import Record
from .corrections import as_corrections
from .fitting import fit_terms
from .observed import Observed, observe
from .placement import known_forms
from .sample import example_of, observe_leads, rank, sample
from .votes import with_vote

_ROWS_FITTED_TOGETHER = 40_000  # about 250 MB of features


@dataclass
class _Plan:
    """What a term's examples are to be."""

    labelled: dict[tuple[str, int], Example] = field(default_factory=dict)
    unlabelled: list[Example] = field(default_factory=list)
    glosses: dict[str, str] = field(default_factory=dict)


def add_examples(
    model: Model,
    labelled: Sequence[Record] = (),
    unlabelled: Iterable[Record] = (),
    guide: Iterable[Record] = (),
    *,
    monitor: Monitor = SILENT,
) -> Model:
    """``labelled`` comes from ``locate``. A record for a stored occurrence relabels it.

    ``guide`` is unlabelled text of the kind to be tagged, for the selection of the closest examples.
    """
    plans: dict[str, _Plan] = defaultdict(_Plan, _stored_plans(model))
    for record in labelled:
        plan, example = plans[record.lemma or ""], example_of(record)
        stored = plan.labelled.get(example.place)
        if not stored or stored.sense != example.sense:
            plan.labelled[example.place] = example
        if record.gloss:
            plan.glosses[record.senses[0]] = record.gloss
    for name in plans.keys() & model.terms.keys():  # a gloss that is already there is no reason to refit
        known = {(sense.id, sense.gloss) for sense in model.terms[name].senses}
        plans[name].glosses = dict(plans[name].glosses.items() - known)
    finder = None
    for records, is_guide in ((iter(unlabelled), False), (iter(guide), True)):
        if first := next(records, None):
            # An inventory's word is named by its normalised form, so its examples need no parse here.
            own = [r for r in labelled if r.lemma not in model.terms or model.terms[r.lemma or ""].is_own]
            finder = finder or TermFinder(known_forms(model, plans, own))
            leads = sample(
                chain([first], records),
                plans,
                finder,
                cap=model.settings.max_unlabelled,
                mapper=monitor.mapper,
            )
            for name, examples in leads.items():
                plans[name].unlabelled += [example._replace(guide=is_guide) for example in examples]
    before = _stored_plans(model)
    return _refit(
        model, {name: plan for name, plan in plans.items() if plan != before.get(name)}, finder, monitor
    )


def remove_examples(
    model: Model, unwanted: Callable[[str, Example], bool], *, monitor: Monitor = SILENT
) -> Model:
    """``unwanted`` sees each term and example. A term goes with its last labelled example."""
    plans = {}
    for name, graph in model.graphs.items():
        kept = [example for example in graph.examples if not unwanted(name, example)]
        if len(kept) < len(graph.examples):
            plans[name] = _plan_of(kept)
    return _refit(model, plans, None, monitor)


def relabel(
    model: Model, terms: Iterable[str], names: Mapping[str, str], *, monitor: Monitor = SILENT
) -> Model:
    """Give the terms' senses new ``names``. A gloss goes with its sense, unless the new one has its own."""
    plans = {}
    for name in terms:
        examples = model.graphs[name].examples
        plans[name] = _plan_of([e._replace(sense=e.sense and names.get(e.sense, e.sense)) for e in examples])
        renamed_first = sorted(model.terms[name].senses, key=lambda sense: sense.id not in names)
        plans[name].glosses = {names.get(s.id, s.id): s.gloss for s in renamed_first if s.gloss}
    return _refit(model, plans, None, monitor)


def rebuild(model: Model, *, monitor: Monitor = SILENT) -> Model:
    """Parse and fit every stored example again, with the model's settings and the installed GiNZA."""
    return replace(_refit(model, _stored_plans(model), None, monitor), versions=parser_versions())


def _plan_of(examples: Sequence[Example]) -> _Plan:
    labelled = {example.place: example for example in examples if example.sense is not None}
    return _Plan(labelled, [example for example in examples if example.sense is None])


def _stored_plans(model: Model) -> dict[str, _Plan]:
    return {name: _plan_of(graph.examples) for name, graph in model.graphs.items()}


@remembering_parses()
def _refit(model: Model, plans: Mapping[str, _Plan], finder: TermFinder | None, monitor: Monitor) -> Model:
    if not plans:
        return model
    terms, graphs = dict(model.terms), dict(model.graphs)
    for name in [name for name, plan in plans.items() if not plan.labelled]:
        del graphs[name]
        if listed := [sense._replace(examples=0) for sense in terms.pop(name).senses if sense.share]:
            terms[name] = Term(tuple(listed))
    for observed in _observed_groups(model, plans, finder, monitor):
        monitor.observed(observed)
        own = [name for name, seen in observed.items() if has_only_examples(model, name, seen)]
        for name, (term, graphs[name]) in fit_terms(observed, model.settings, own=own).items():
            if name in own and model.settings.method == DEFAULT_METHOD and not model.is_table:
                term = with_vote(name, term, observed[name].examples)
            terms[name] = describe(model, name, term, observed[name], plans[name].glosses)
            if not terms[name].is_own:
                terms[name] = as_corrections(model, terms[name], observed[name])
    return replace(model, terms=dict(sorted(terms.items())), store=dump_graphs(dict(sorted(graphs.items()))))


def _observed_groups(
    model: Model, plans: Mapping[str, _Plan], finder: TermFinder | None, monitor: Monitor
) -> Iterator[dict[str, Observed]]:
    group: dict[str, Observed] = {}
    for name in monitor.progress(sorted(name for name, plan in plans.items() if plan.labelled), "Training"):
        if sum(len(seen.examples) for seen in group.values()) > _ROWS_FITTED_TOGETHER:
            yield group
            group = {}
        group[name] = _observe_plan(model, name, plans[name], finder)
    yield group


def _observe_plan(model: Model, name: str, plan: _Plan, finder: TermFinder | None) -> Observed:
    """Labelled examples, then unlabelled ones up to the cap, whatever the order of the input."""
    parts = list(observe(name, sorted(plan.labelled.values(), key=rank), model.views))
    if not parts:
        raise InputError(f"No example of {name} marks a word.")
    taken, room = set(plan.labelled), model.settings.max_unlabelled
    for is_guide in (True, False):
        leads = [example for example in plan.unlabelled if example.guide == is_guide]
        parts += observe_leads(name, leads, model.views, finder, room=room, taken=taken)
    return Observed.join(parts)


def has_only_examples(model: Model, name: str, seen: Observed) -> bool:
    """Whether no inventory or table says how common the term's senses are."""
    earlier = model.terms.get(name)
    if earlier and any(sense.share for sense in earlier.senses):
        return False
    return not _is_listed(model, name, {example.sense for example in seen.examples if example.sense})


def _is_listed(model: Model, name: str, senses: Iterable[str]) -> bool:
    """Whether it is a word of the model's inventory, and not the user's own term."""
    if not model.inventory:
        return False
    if name in model.terms:
        return not model.terms[name].is_own
    if all(map(model.inventory.entry_of, senses)):
        return True
    # A label of the user's own is one more sense of a word that the lexicon describes.
    return model.inventory.kind == "jmdict" and bool(bundled_knowledge().lexicon.shares_of(name))


def describe(model: Model, name: str, fitted: Term, seen: Observed, glosses: Mapping[str, str]) -> Term:
    """The fitted term with its written forms, and all that is known of its senses."""
    earlier = model.terms.get(name)
    known = {sense.id: sense for sense in earlier.senses} if earlier else {}
    senses = []
    for sense in fitted.senses:
        before = known.pop(sense.id, TermSense(sense.id))
        senses.append(before._replace(examples=sense.examples, gloss=glosses.get(sense.id, before.gloss)))
    senses += [sense._replace(examples=0) for sense in known.values() if sense.share]
    if _is_listed(model, name, [sense.id for sense in senses]):
        return Term(tuple(senses), arrays=fitted.arrays)
    written = [written for written, example in zip(seen.written, seen.examples, strict=True) if example.sense]
    named = [form for form, count in earlier.forms.items() if not count] if earlier else []
    forms = Counter(dict.fromkeys([*forms_of_name(name), *named], 0))
    forms.update(form for each in written for form in each.forms)
    readings = Counter(each.reading for each in written)
    return Term(tuple(senses), dict(sorted(forms.items())), dict(sorted(readings.items())), fitted.arrays)
