"""Learning the encoder's vote: the senses' vectors, the words' classifiers on it, and how far each counts."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from scipy.sparse import csr_array

from ..features.views import encoded_descriptions
from ..inventory.columns import Arrays
from ..inventory.compiled import Inventory
from ..inventory.lexicon import Lexicon
from ..learners import diffusion
from ..learners.base import Examples
from ..model.term import in_eight_bits
from ..model.word_classifiers import coarse
from ..ranking.encoder_vote import SENSE_STEP, Ballot, description, vote_logits
from ..ranking.questions import LITERAL_ROW
from .ranker_training import descend, right_log_probability
from .word_training import WordUse, by_word

_AXES = 96
_EPOCHS = 4
_MAP_SCALE = 0.02  # the map learns slowly, since it starts from the encoder's own likeness
_FIRST_LIKENESS = 5.0


def sense_vectors(encoder: str, jmdict: Inventory, lexicon: Lexicon, keys: Sequence[int]) -> Arrays:
    """Encode each sense of the lexicon, and keep the directions in which they differ most."""
    row_of = {key: row for row, key in enumerate(jmdict.arrays["keys"].tolist())}
    texts = [
        description(jmdict, lexicon, row_of.get(key, LITERAL_ROW), n) for n, key in enumerate(sorted(keys))
    ]
    vectors = encoded_descriptions(encoder, texts)
    centred = vectors - (centre := vectors.mean(axis=0))
    axes = np.ascontiguousarray(np.linalg.eigh(centred.T @ centred).eigenvectors[:, -_AXES:])
    levels = np.round(centred @ axes / SENSE_STEP).clip(-127, 127).astype(np.int8)
    return {"senses": levels, "centre": centre, "axes": axes}


def encoder_classifiers(uses: Iterable[WordUse]) -> Arrays:
    """In the order of the columns of `WordClassifiers`."""
    words, nothing = [], np.zeros(0, bool)
    for _, own in sorted(by_word(use for use in uses if use.senses).items()):
        _, labels = np.unique([use.senses[0] for use in own], return_inverse=True)
        vectors, sparse = np.stack([use.encoded for use in own]), csr_array((len(own), 0), dtype=np.float32)
        words.append(Examples(sparse, vectors, labels, np.zeros((0, 2), int), nothing, nothing))
    fitted = diffusion.fit(words, seed=0)
    levels, scales = in_eight_bits(np.hstack([each.dense_weights for each in fitted]))
    biases = np.concatenate([each.bias for each in fitted])
    return {
        "classifiers": coarse(levels.T.copy()),
        "scales": np.column_stack([scales, biases]).astype(np.float32),
    }


def fit_vote(ballots: Sequence[tuple[Ballot, np.ndarray, float]], axes: np.ndarray) -> Arrays:
    """Each ballot comes with its right options and its weight."""
    opinions = torch.zeros(ballots[0][0].opinions.shape[1])
    opinions[0] = 1
    learned = {"opinions": opinions, "likeness": torch.zeros(2), "map": torch.zeros(axes.shape)}

    def weights() -> dict[str, torch.Tensor]:
        return {
            "opinions": learned["opinions"],
            "likeness": _FIRST_LIKENESS * (1 + learned["likeness"]),
            "map": torch.from_numpy(axes) + _MAP_SCALE * learned["map"],
        }

    def loss(n: int) -> torch.Tensor:
        arrays, is_right, weight = ballots[n]
        ballot = Ballot(*map(torch.from_numpy, arrays))
        logits = vote_logits(weights(), ballot)
        return -weight * right_log_probability(logits, ballot.question, torch.from_numpy(is_right)).sum()

    descend(learned, loss, len(ballots), epochs=_EPOCHS)
    return {name: weight.detach().numpy() for name, weight in weights().items()}
