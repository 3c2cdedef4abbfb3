"""Learning how the dictionary's senses of a word go with the user's."""

from collections.abc import Sequence
from dataclasses import replace

from ..finding.occurrences import marked_as_written
from ..learners.graph import Example
from ..model.term import Term
from ..parsing.ginza import parsed
from ..tagging.dictionary_vote import DictionaryScores, listed_senses, vote_arrays

_MOST_LABELS = 40  # with more, the term's own classifier needs no help


def with_vote(name: str, term: Term, examples: Sequence[Example]) -> Term:
    labelled = [example for example in examples if example.sense]
    if len(term.senses) < 2 or len(labelled) > _MOST_LABELS:
        return term
    senses = [sense.id for sense in term.senses]
    listed: list[DictionaryScores] = []
    labels = []
    for tokens, batch in parsed(labelled, lambda example: example.text):
        places = [(marked_as_written(tokens, doc, e.start, e.end, name), e.sense) for doc, e in batch]
        listed += listed_senses(tokens, [(at, name) for at, _ in places if at])
        labels += [senses.index(sense or "") for at, sense in places if at]
    return replace(term, arrays={**term.arrays, **vote_arrays(listed, labels, len(senses))})
