"""Fitting a user's examples of a dictionary word as a layer over what the dictionary says."""

from dataclasses import replace

import numpy as np

from ..model.core import Model
from ..model.term import Term
from ..records import Record
from ..tagging.records import tag_records
from ..tagging.tagger import Tagger
from .observed import Observed


def as_corrections(model: Model, term: Term, seen: Observed) -> Term:
    """The term with each labelled example's context, and whether the dictionary alone gets it wrong."""
    rows = [n for n, example in enumerate(seen.examples) if example.sense]
    examples, ids = [seen.examples[n] for n in rows], [sense.id for sense in term.senses]
    records = [Record(example.text, example.start, example.end) for example in examples]
    tagged = tag_records([Tagger(replace(model, terms={}))], records, only_marked=True)
    corrects = [
        answers[0].sense != example.sense for example, (_, answers) in zip(examples, tagged, strict=True)
    ]
    layer: dict[str, np.ndarray] = {
        "contexts": seen.features.topic[rows].astype(np.float16),
        "context_senses": np.array([ids.index(example.sense or "") for example in examples], np.uint32),
        "corrects": np.array(corrects, np.uint8),
    }
    return replace(term, arrays={**term.arrays, **layer})
