"""The component's scores, for ``spacy train`` and ``spacy evaluate``."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..evaluation.scores import score_records
from ..formats.docbin import gold_records
from ..tagging.tagger import Tagger
from .extensions import read_answers


def score_senses(tagger: Tagger, examples: Iterable[Example]) -> dict[str, Any]:
    """Accuracy is for the marked spans, as in ``spacy-wsd evaluate``.

    ``wsd_found`` is the share of them at which the pipeline found a mention unprompted.
    """
    gold, found = [], 0
    for example in examples:
        answers = read_answers(example.predicted)
        for record in gold_records(example.reference):
            gold.append(record)
            start, end = record.span or (0, 0)
            found += any(answer.start < end and start < answer.end for answer in answers)
    if not gold:
        return {"wsd_accuracy": None, "wsd_found": None, "wsd_per_term": None}
    scores = score_records(tagger, gold)
    return {
        "wsd_accuracy": scores.overall.accuracy,
        "wsd_found": found / len(gold),
        "wsd_per_term": {name: tally.accuracy for name, tally in scores.terms.items()},
    }
