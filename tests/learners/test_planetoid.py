import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from thinc.api import registry
from torch.nn.functional import cross_entropy, logsigmoid

from spacy_wsd.learners import planetoid, planetoid_training
from spacy_wsd.learners.adjacency import adjacency
from spacy_wsd.learners.planetoid import Schedule
from spacy_wsd.learners.planetoid_network import Planetoid
from spacy_wsd.learners.planetoid_sampling import graph_contexts, label_contexts
from spacy_wsd.learners.planetoid_training import Trainer, batches

BRIEF = Schedule(label_steps=30, graph_steps=10, joint_steps=20, embedding_size=8, batch_size=16)


def logits(classifier, word):
    return planetoid.logits(classifier.units(word.sparse, word.dense), classifier.head)


def fitted_logits(word, *, seed=0, schedule=BRIEF):
    return logits(planetoid.fit([word], seed=seed, schedule=schedule)[0], word)


def textbook_logits(word, schedule):
    """The same samples and initial weights, but the losses as published, autograd and torch's own SGD."""
    source = Trainer([word], seed=0, schedule=schedule)
    network, (nodes,) = source.network, source.words
    features = torch.from_numpy(np.hstack([nodes.sparse.toarray(), nodes.dense]))
    contexts = torch.nn.Parameter(source.contexts.values[0])

    def descend(loss, rate):
        optimiser = torch.optim.SGD([*network.parameters(), contexts], lr=rate)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

    def context_step(node, true, noise):
        embedded = network.embedding(features[None, node])[0].relu()
        fit = logsigmoid((embedded * contexts[true]).sum(1)) + logsigmoid(
            -(embedded * contexts[noise]).sum(1)
        )
        descend(-fit.sum(), schedule.context_rate)

    def graph_step():
        walk, noise = next(source.walks)[0].chunk(2, dim=1)
        i, j = np.array([(i, j) for i in range(11) for j in range(11) if abs(i - j) <= 3]).T
        context_step(walk[:, i].flatten(), walk[:, j].flatten(), noise[:, j].flatten())

    for _ in range(schedule.label_steps):
        context_step(*next(source.triples)[0])
    for _ in range(schedule.graph_steps):
        graph_step()
    for step in range(schedule.joint_steps):
        if step % 10 == 0:
            graph_step()
        rows = next(source.examples)
        batch, labels = features[rows], torch.from_numpy(nodes.labels)[rows[0]]
        embedding_branch = network.embedding_branch(network.embedding(batch).relu())
        outputs = network(batch), network.feature_branch(batch), embedding_branch
        descend(sum(cross_entropy(output[0], labels) for output in outputs), schedule.rate)
    return network(torch.from_numpy(np.hstack([word.sparse.toarray(), word.dense]))[None])[0].detach().numpy()


@pytest.mark.parametrize("max_gram_nodes", [0, 4096])
def test_equals_plain_gradient_descent(make_word, monkeypatch, max_gram_nodes):
    monkeypatch.setattr(planetoid_training, "MAX_GRAM_NODES", max_gram_nodes)
    word, _ = make_word(senses=3, dense=3)
    schedule = replace(BRIEF, context_rate=0.01)
    expected = planetoid.CALIBRATION * textbook_logits(word, schedule)
    assert fitted_logits(word, schedule=schedule) == pytest.approx(expected, abs=5e-5)


def test_learns_from_sparse_or_dense_features(make_word):
    word, truth = make_word(senses=3, labelled=30)
    dense_only = replace(make_word(senses=3, labelled=30, dense=8)[0], sparse=csr_array((70, 0), dtype="f"))
    fitted = planetoid.fit([word, dense_only], seed=0, schedule=replace(BRIEF, joint_steps=300))
    for classifier, examples in zip(fitted, [word, dense_only], strict=True):
        assert np.mean(logits(classifier, examples).argmax(axis=1) == truth) > 0.9


def test_the_seed_decides_the_model(make_word):
    word, _ = make_word()
    assert np.array_equal(fitted_logits(word), fitted_logits(word))
    assert not np.allclose(fitted_logits(word), fitted_logits(word, seed=1))


@settings(derandomize=True, deadline=None, max_examples=8)
@given(
    st.lists(st.tuples(st.integers(2, 5), st.integers(0, 20), st.integers(0, 200)), min_size=2, max_size=4)
)
def test_a_word_does_not_depend_on_its_batch(make_word, shapes):
    words = [
        make_word(i, senses=senses, labelled=senses + more, unlabelled=unlabelled, dense=i)[0]
        for i, (senses, more, unlabelled) in enumerate(shapes)
    ]
    for word, classifier in zip(words, planetoid.fit(words, seed=0, schedule=BRIEF), strict=True):
        assert logits(classifier, word) == pytest.approx(fitted_logits(word), abs=1e-5)


def test_reading_the_classifiers_does_not_disturb_training(make_word):
    word, _ = make_word()
    trainer = Trainer([word], seed=0, schedule=BRIEF)
    trainer.pretrain()
    for steps in (7, 13):
        trainer.train_jointly(steps)
        (classifier,) = trainer.classifiers()
    assert logits(classifier, word) == pytest.approx(fitted_logits(word), abs=1e-5)


def test_leaves_torch_as_it_was(make_word):
    threads, state = torch.get_num_threads(), torch.get_rng_state()
    torch.set_num_threads(2)
    try:
        with torch.inference_mode():
            fitted_logits(make_word()[0])
            assert not torch.is_grad_enabled()
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(threads)
    assert torch.equal(torch.get_rng_state(), state)


def test_prediction_does_not_import_torch():
    code = "import sys, spacy_wsd.learners.planetoid; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_registered_layer_wraps_the_network():
    layer = registry.layers.get("spacy_wsd.Planetoid.v1")([4, 6], [2, 3], 5, 0)
    assert isinstance(layer.shims[0]._model, Planetoid)
    output = layer.predict(np.ones((2, 7, 6), dtype=np.float32))
    assert output.shape == (2, 7, 3)
    assert np.exp(output[0, :, 2]).tolist() == [0] * 7


def test_batches_are_bounded(make_word):
    word, _ = make_word()
    sizes = [5000, *[2050] * 40, *[60] * 70, 5000]
    words = [replace(word, labels=np.zeros(size)) for size in sizes]
    found = list(batches(words, Schedule()))
    assert sorted(i for batch in found for i in batch) == list(range(len(sizes)))
    assert [len(batch) for batch in found] == [64, 14, 14, 14, 4, 1, 1]


def test_label_contexts_are_same_and_other():
    labels = np.array([2, 0, 1, 0, 2, 2])
    node, same, other = next(label_contexts(labels, np.random.default_rng(0), batch=20)).swapaxes(0, 1)
    pairs = [(i, j) for i in range(6) for j in range(6)]
    assert set(zip(node.flat, same.flat, strict=True)) == {(i, j) for i, j in pairs if labels[i] == labels[j]}
    assert set(zip(node.flat, other.flat, strict=True)) == {
        (i, j) for i, j in pairs if labels[i] != labels[j]
    }


def test_walks_follow_edges(make_word):
    word = replace(make_word(labelled=4, unlabelled=0)[0], edges=np.array([[0, 1], [1, 2]]))
    walks = next(graph_contexts(adjacency(word), np.random.default_rng(0), batch=4, length=10))[..., :11]
    steps = set(zip(walks[..., :-1].flat, walks[..., 1:].flat, strict=True))
    assert steps == {(0, 1), (1, 0), (1, 2), (2, 1), (3, 3)}
