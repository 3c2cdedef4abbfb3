"""Objects that take the place of GiNZA's components, and do their prediction in another way."""

from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any

import numpy as np
from spacy.attrs import MORPH, POS
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from .chunks import batches

_TRAINING = ("model", "is_trainable", "initialize", "update", "finish_update")
_BATCH_TOKENS = 2_400  # the parser's table for a batch, 12 kB a token, stays small enough to be reused
_arriving: ContextVar[StandIn] = ContextVar("arriving")


class StandIn:
    """Its options, labels, training and saving are those of ``component``."""

    component: Any

    def __init__(self, component: Any, **own: Any) -> None:
        vars(self).update(component=component, **own)
        # spaCy's check for a trainable component does not see through __getattr__.
        vars(self).update({name: getattr(component, name) for name in _TRAINING if hasattr(component, name)})

    def __getattr__(self, name: str) -> Any:
        return getattr(self.component, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.component, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.component,)

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Batches are bounded in tokens too."""
        for group in minibatch(docs, batch_size):
            for batch in batches(group, len, _BATCH_TOKENS):
                self.annotate(batch)
                yield from batch

    def annotate(self, docs: Sequence[Doc]) -> None:
        """Do the component's work on a batch."""
        if hasattr(self.component, "predict"):
            self.component.set_annotations(docs, self.component.predict(docs))
        else:
            for doc in docs:
                self.component(doc)


class PartsOfSpeech(StandIn):
    """GiNZA's morphologizer predicts only parts of speech, but would rebuild each token's morphology."""

    def annotate(self, docs: Sequence[Doc]) -> None:
        settings = self.component.cfg
        keeps_morphology = settings["extend"] and not any(settings["labels_morph"].values())
        if not (
            keeps_morphology and settings["overwrite"] and all(doc.to_array(MORPH).all() for doc in docs)
        ):
            return super().annotate(docs)
        parts = np.array([settings["labels_pos"][label] for label in self.component.labels], np.uint64)
        for doc, guesses in zip(docs, self.component.predict(docs), strict=True):
            if len(doc):
                doc.from_array([POS], parts[guesses])


def install(nlp: Language, name: str, stand_in: StandIn) -> None:
    """Put the stand-in in the place of a component. The pipeline's config still describes the component."""
    meta, config, disabled = nlp.get_pipe_meta(name), nlp.get_pipe_config(name), name in nlp.disabled
    initial = dict(nlp.config["initialize"]["components"])
    factory = f"wsd_stand_in_for_{meta.factory}"
    Language.factory(
        factory,
        assigns=meta.assigns,
        requires=meta.requires,
        retokenizes=meta.retokenizes,
        default_score_weights=meta.default_score_weights,
        func=_hand_over,
    )
    with _arriving.set(stand_in):
        nlp.replace_pipe(name, factory, validate=False)
    nlp.get_pipe_config(name).update(config)
    nlp.config["initialize"]["components"].update(initial)
    if disabled:
        nlp.disable_pipe(name)


def _hand_over(nlp: Language, name: str) -> StandIn:
    """spaCy takes components only from a factory, and gives a factory only JSON."""
    return _arriving.get()
