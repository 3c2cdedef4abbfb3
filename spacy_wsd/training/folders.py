"""Training a model folder, and changing its examples later."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError, ModelError
from ..formats.inputs import Source, items_of, records_of, shared_column, strings
from ..formats.labels import check_labelled
from ..formats.lengths import followed
from ..learners import check_trainable
from ..learners.graph import Example
from ..model.core import Model
from ..model.folder import BUNDLED, check_destination, check_model, load_model, save_model, writing
from ..model.settings import Settings
from ..model.term import TermSense
from ..parsing.spelling.characters import plain_characters
from ..parsing.spelling.edits import Respelled
from ..progress import SILENT, Monitor
from . import changes as training
from .edits import with_renamed_senses, with_spellings
from .observed import Observed
from .placement import locate
from .resources import read_thesaurus, read_word_vectors
from .validation import Quality, cross_validate

logger = logging.getLogger(__name__)

OnQuality = Callable[[Quality], object] | None

_IGNORED = re.compile(r"[【】\s\ufe00-\ufe0f\U000e0100-\U000e01ef]")  # the ranges are variation selectors
_SENTENCE_CHARS = 8  # anything shorter must match a stored text whole


def train(
    labelled: Source,
    output: str | Path,
    *,
    unlabelled: Source = (),
    like: Source = (),
    column: str | None = None,
    thesaurus: str | Path | None = None,
    vectors: str | Path | None = None,
    overwrite: bool = False,
    on_quality: OnQuality = None,
    monitor: Monitor = SILENT,
    **settings: Any,
) -> Model:
    """Train a model and save it in the folder ``output``. ``settings`` are those of `Settings`.

    ``like`` is a sample of the text to be tagged: the unlabelled examples closest to it are chosen.
    ``column`` names the text column of the tables that have it.
    With ``on_quality``, the terms are cross-validated, and it is called with the result.
    """
    if items_of(like):
        settings.setdefault("select", "closest")
    empty = Model(
        settings=Settings(**settings),
        thesaurus=read_thesaurus(Path(thesaurus)) if thesaurus else None,
        vectors=read_word_vectors(Path(vectors)) if vectors else None,
    )
    if vectors and not empty.settings.rich:
        raise InputError(
            f"{empty.settings.method} reads no vectors with the paper's views. Add --views rich."
        )
    check_trainable(empty.settings.method)
    check_destination(Path(output).expanduser(), overwrite=overwrite)
    model, quality = _with_examples(
        empty, labelled, unlabelled, like, column, monitor, validate=bool(on_quality)
    )
    if not model.terms:
        raise InputError("There is no labelled example to train on. Each needs a text, a term and a sense.")
    save_model(model, output, overwrite=overwrite)
    if on_quality:
        on_quality(quality)
    return model


def add(
    model: str | Path,
    labelled: Source = (),
    *,
    unlabelled: Source = (),
    like: Source = (),
    column: str | None = None,
    output: str | Path | None = None,
    on_quality: OnQuality = None,
    monitor: Monitor = SILENT,
) -> Model:
    """Add or relabel examples and refit their terms, in place or into the new folder ``output``."""
    with _changing(model, output) as change:
        before = change.model
        change.model, quality = _with_examples(
            before, labelled, unlabelled, like, column, monitor, validate=bool(on_quality)
        )
    if change.model.store == before.store and _senses(change.model) == _senses(before):
        logger.warning("Nothing is new to %s.", model)
    elif on_quality:
        on_quality(quality)
    return change.model


def remove(
    model: str | Path,
    *,
    examples: Source = (),
    terms: Iterable[str] = (),
    containing: Iterable[str] = (),
    column: str | None = None,
    output: str | Path | None = None,
    monitor: Monitor = SILENT,
) -> Model:
    """Remove whole terms, every example whose text contains one of the strings, and the listed examples.

    A listed sentence goes from every term, labelled or not, so that its text is gone from the model.
    Text matches in any width, case or Unicode form.
    """
    asked, parts = strings(terms), [_plain(part) for part in strings(containing)]
    listed = _listed_sentences(examples, column)
    if "" in parts or not (asked or parts or listed):
        raise InputError("Say what to remove: terms, a file of sentences, or text that they contain.")

    matched: set[str] = set()

    def unwanted(name: str, example: Example) -> bool:
        text = _plain(example.text)
        matches = _matching(text, listed)
        matched.update(matches)
        return bool(matches) or name in names or any(part in text for part in parts)

    with _changing(model, output) as change:
        names = {name for each in asked for name in _terms_called(each, change.model, model)}
        before, change.model = change.model, training.remove_examples(change.model, unwanted, monitor=monitor)
        if change.model is before:
            raise InputError(f"No example of {model} matches, so nothing was removed.")
        if not change.model.terms:
            raise InputError(f"That would leave {model} empty, so nothing was removed. List fewer examples.")
    for text, origin in listed.items():
        if text not in matched:
            logger.warning("%s: %s does not hold this sentence.", origin, model)
    return change.model


def rebuild(
    model: str | Path, *, output: str | Path | None = None, monitor: Monitor = SILENT, **settings: Any
) -> Model:
    """Refit every term from the stored sentences: after an upgrade of GiNZA, or with other ``settings``."""
    with _changing(model, output) as change:
        changed = replace(change.model, settings=replace(change.model.settings, **settings))
        change.model = training.rebuild(changed, monitor=monitor)
    return change.model


def edit(
    model: str | Path,
    *,
    spellings: Mapping[str, Iterable[str]] | None = None,
    drop_spellings: Mapping[str, Iterable[str]] | None = None,
    rename: Mapping[str, str] | None = None,
    terms: Iterable[str] = (),
    output: str | Path | None = None,
    monitor: Monitor = SILENT,
) -> Model:
    """Add or drop other spellings of terms, and rename or merge senses, in all terms or only in ``terms``."""
    if not (spellings or drop_spellings or rename):
        raise InputError("Say what to change: a term's spellings, or a sense's name.")
    with _changing(model, output) as change:
        change.model = with_spellings(change.model, spellings or {}, drop_spellings or {})
        if rename:
            change.model = with_renamed_senses(change.model, rename, strings(terms), monitor)
    return change.model


def _listed_sentences(examples: Source, column: str | None) -> dict[str, str]:
    """Each with its origin. A bad row is refused, since its sentence would stay in the model."""
    records = list(records_of(examples, labelled=False, column=column))
    check_labelled(record for record in records if record.error)
    return {text: record.origin for record in records if (text := _plain(record.text))}


def _plain(text: str) -> str:
    """The same for every width, case and Unicode form of a text, with or without spaces and markers."""
    text = Respelled.unchanged(text).edited(plain_characters(text)).text
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold())


def _terms_called(name: str, model: Model, folder: str | Path) -> list[str]:
    """The term of exactly that name, or else those whose names differ only in form."""
    names = [name] if name in model.terms else [term for term in model.terms if _plain(term) == _plain(name)]
    if not names:
        raise InputError(f"{folder} has no term {name}.")
    return names


def _matching(stored: str, texts: Iterable[str]) -> list[str]:
    """A stored text may be a whole line of several sentences, or a part of a long one."""
    return [
        text
        for text in texts
        if text == stored or (len(text) >= _SENTENCE_CHARS and (text in stored or stored in text))
    ]


def _senses(model: Model) -> dict[str, tuple[TermSense, ...]]:
    return {name: term.senses for name, term in model.terms.items()}


def _with_examples(
    model: Model,
    labelled: Source,
    unlabelled: Source,
    like: Source,
    column: str | None,
    monitor: Monitor,
    *,
    validate: bool,
) -> tuple[Model, Quality]:
    quality = Quality(model.settings.method, {})

    def observed(terms: Mapping[str, Observed]) -> None:
        monitor.observed(terms)
        if validate:
            for name, seen in terms.items():
                is_own = training.has_only_examples(model, name, seen)
                quality.terms[name] = cross_validate(seen, model.settings, is_own=is_own)

    column = shared_column(column, labelled, unlabelled, like)
    streams = [
        followed(records_of(text, labelled=False, column=column), text, monitor.progress, "Reading")
        for text in (unlabelled, like)
    ]
    known = {name: [sense.id for sense in term.senses] for name, term in model.terms.items()}
    usable = check_labelled(locate(records_of(labelled, labelled=True, column=column), model), known)
    return training.add_examples(
        model, usable, *streams, monitor=replace(monitor, observed=observed)
    ), quality


class _Change:
    def __init__(self, model: Model) -> None:
        self.model = model


@contextmanager
def _changing(name: str | Path, output: str | Path | None) -> Iterator[_Change]:
    """Saves the model that the block leaves. No other writer can come between reading and saving."""
    if output is not None:
        check_destination(Path(output).expanduser(), overwrite=False)
        yield (change := _Change(load_model(name)))
        save_model(change.model, output)
        return
    if name in BUNDLED:
        raise ModelError(f"The bundled {name} cannot be changed in place. Name a folder for a copy with -o.")
    folder = check_model(Path(name).expanduser())
    check_destination(folder, overwrite=True)
    with writing(folder):
        before = load_model(folder)
        yield (change := _Change(before))
        if change.model is not before:
            save_model(change.model, folder, overwrite=True)
