"""The shared ranker's small network. The same code runs on numpy's arrays and, in training, on torch's."""

from collections.abc import Mapping
from typing import Any


def sense_logits(
    weights: Mapping[str, Any], context: Any, words: Any, senses: Any, grammar: Any, question: Any
) -> Any:
    """A logit for each option. Each context word is weighed on its own, and the results are added up."""
    standing = context @ weights["context"] - 100 * (1 - context[:, :, :1])  # an empty slot gives nothing
    matched = words.reshape(-1, words.shape[2]) @ weights["words"]
    pooled = (matched.reshape(*words.shape[:2], -1) + standing[question]).clip(min=0).sum(1)
    hidden = (senses @ weights["senses"] + pooled @ weights["pooled"] + weights["bias"]).clip(min=0)
    return hidden @ weights["output"] + senses @ weights["direct"] + weights["grammar"][grammar].sum(0)
