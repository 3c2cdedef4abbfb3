"""A damaged model is refused with a ModelError, or else works: it never fails in another way later."""

import io
import json
import math
import random
import struct
import tracemalloc
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import spacy_wsd
from spacy_wsd import ModelError
from spacy_wsd.features.dense import WordVectors
from spacy_wsd.inventory.entries import Entry, Form, Sense
from spacy_wsd.inventory.packing import compile_inventory
from spacy_wsd.learners import planetoid
from spacy_wsd.model import archive
from spacy_wsd.model.archive import FORMAT, model_from_bytes, model_to_bytes
from spacy_wsd.model.core import Model
from spacy_wsd.parsing.ginza import parse
from spacy_wsd.parsing.tokens import Tokens
from spacy_wsd.tagging.tagger import Mark, Tagger
from spacy_wsd.training import changes as training

JUNK = [
    None,
    True,
    -1,
    0,
    1,
    3,
    10**12,
    10**30,
    0.5,
    math.nan,
    "",
    "x",
    "<f4",
    "|O",
    [],
    [0],
    [[]],
    {},
    {"x": 1},
]


@pytest.fixture(scope="module", params=["diffusion", "planetoid"])
def model(request, tmp_path_factory, example):
    rows = [
        example("【手】を洗う。", "hand", gloss="g"),
        example("打つ【手】がない。", "means"),
        example("【首】だ。", "neck"),
    ]
    with pytest.MonkeyPatch.context() as patch:
        schedule = planetoid.Schedule(label_steps=2, graph_steps=2, joint_steps=2, embedding_size=3)
        patch.setitem(planetoid.fit.__kwdefaults__, "schedule", schedule)
        trained = spacy_wsd.train(rows, tmp_path_factory.mktemp("archive"), method=request.param)
    vectors = WordVectors(["洗う", "打つ"], np.eye(2, dtype="f"))
    return (
        training.rebuild(replace(trained, vectors=vectors, thesaurus={"洗う": ["1"]}))
        if trained.settings.rich
        else trained
    )


@pytest.fixture(scope="module")
def tokens():
    return Tokens(list(parse(["手を洗って首を回す。"])))


def members_of(model):
    with zipfile.ZipFile(io.BytesIO(model_to_bytes(model))) as stored:
        return {name: stored.read(name) for name in stored.namelist()}


def zipped(members, compression=zipfile.ZIP_STORED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", compression) as stored:
        for name, data in members.items():
            stored.writestr(name, data)
    return output.getvalue()


def variants(value):
    """Every copy of a JSON value with one part of it replaced or left out."""
    yield from JUNK
    if isinstance(value, dict):
        for key, part in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            yield from ({**value, key: variant} for variant in variants(part))
    elif isinstance(value, list):
        yield value + value[-1:]
        for n, part in enumerate(value):
            yield value[:n] + value[n + 1 :]
            yield from ([*value[:n], variant, *value[n + 1 :]] for variant in variants(part))
    elif type(value) is int:
        yield from (value - 1, value + 1, value * 2)


def is_refused(data, tokens):
    try:
        loaded = model_from_bytes(data)
        tagger = Tagger(loaded)
        found, marked = tagger.answers(tokens, [(0, Mark(0, 1, "手"))])
        answers = [*found[0], *filter(None, marked)]
    except ModelError as error:
        assert len(str(error)) < 400
        return True
    for answer in answers:
        assert isinstance(answer.sense, str)
        assert 0 <= answer.score <= 1
    model_to_bytes(loaded)
    return False


def test_a_sound_model_is_read_back_as_it_was(model, tokens):
    data = model_to_bytes(model)
    assert not is_refused(data, tokens)
    assert model_to_bytes(model_from_bytes(data)) == data
    assert Tagger(model_from_bytes(data)).answers(tokens) == Tagger(model).answers(tokens)


def test_a_cut_or_corrupted_file(model, tokens):
    data, rng = model_to_bytes(model), random.Random(0)
    assert all(is_refused(data[:length], tokens) for length in range(0, len(data), len(data) // 40))
    for position in [*range(60), *rng.sample(range(len(data)), 100), *range(len(data) - 200, len(data))]:
        changed = bytearray(data)
        changed[position] ^= rng.randrange(1, 256)
        with suppress(ModelError):  # else it was a date, or the like
            assert model_to_bytes(model_from_bytes(bytes(changed)).without_sentences()) == model_to_bytes(
                model.without_sentences()
            )


@pytest.mark.filterwarnings("error")
def test_a_sound_zip_whose_header_is_inconsistent(model, tokens):
    members = members_of(model)
    header = json.loads(members["model.json"])
    encoder = header["settings"].pop("encoder")  # another name would be looked for on the hub
    assert encoder is None
    changed = list(variants(header))
    refused = [is_refused(zipped(members | {"model.json": json.dumps(each)}), tokens) for each in changed]
    assert sum(refused) > len(refused) / 2


@pytest.mark.filterwarnings("error")
def test_a_sound_zip_whose_arrays_are_wrong(model, tokens):
    members = members_of(model)
    size = len(members["arrays.bin"])
    for pool in (b"", bytes(size // 2), b"\xff" * size, b"\x7e" * size, random.Random(0).randbytes(size)):
        assert is_refused(zipped(members | {"arrays.bin": pool}), tokens)
    assert is_refused(zipped({"model.json": members["model.json"]}), tokens)


def test_a_damaged_store_stops_changes_but_not_tagging(model, tokens):
    lines = [json.loads(line) for line in model.store.splitlines()]
    changed = [json.dumps(each).encode() for each in variants(lines[0])]
    refused = 0
    for store in [b"\xff", b"[" * 100_000, model.store[:-9], *changed]:
        loaded = model_from_bytes(model_to_bytes(replace(model, store=store)))
        try:
            graphs = loaded.graphs
        except ModelError:
            refused += 1
            continue
        for graph in graphs.values():
            assert all(example.text[example.start : example.end] for example in graph.examples)
            graph.keeping(np.ones(len(graph.examples), bool))
        training.remove_examples(loaded, lambda name, example: True)
    assert refused > len(changed) / 2
    assert not is_refused(model_to_bytes(replace(model, store=b"\xff")), tokens)


def test_a_damaged_inventory(tokens):
    senses = Sense("jmdict:1.1", "hand", cues=("を:洗う",)), Sense("jmdict:1.2", "means")
    inventory = compile_inventory("jmdict", [Entry((Form("手"),), (Form("て"),), senses)])
    members = members_of(Model(inventory=inventory))
    header = json.loads(members["model.json"])
    assert not is_refused(zipped(members), tokens)
    changed = list(variants(header["inventory"]))
    headers = (json.dumps(header | {"inventory": each}) for each in random.Random(0).sample(changed, 240))
    assert sum(is_refused(zipped(members | {"model.json": each}), tokens) for each in headers) > 120


def test_a_damaged_inventory_of_format_1(tokens):
    with zipfile.ZipFile(Path(__file__).with_name("stored") / "format-1/table/model.zip") as stored:
        members = {name: stored.read(name) for name in stored.namelist()}
    header = json.loads(members["model.json"])
    changed = list(variants(header["terms"]["バッチ"]))
    headers = [header | {"terms": {"手": each}} for each in random.Random(0).sample(changed, 60)]
    for key in ("entries", "senses"):  # which are JSON within JSON
        first, *rest = header["inventory"][key]
        for each in random.Random(0).sample(list(variants(json.loads(first))), 60):
            headers.append(header | {"inventory": header["inventory"] | {key: [json.dumps(each), *rest]}})
    refused = [is_refused(zipped(members | {"model.json": json.dumps(each)}), tokens) for each in headers]
    assert sum(refused) > len(refused) / 2


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(ModelError, match=f"format {FORMAT + 1}.*Upgrade spacy-wsd"):
        model_from_bytes(zipped({"model.json": json.dumps({"format": FORMAT + 1, "terms": "elsewhere"})}))


def test_a_deeply_nested_header_is_refused():
    with pytest.raises(ModelError, match="damaged"):
        model_from_bytes(zipped({"model.json": '{"format": 1, "terms": ' + "[" * 100_000}))


@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
@pytest.mark.parametrize("honest", [True, False])
def test_a_zip_bomb_is_not_unpacked(monkeypatch, compression, honest):
    monkeypatch.setattr(archive, "_ALWAYS_UNPACKED", 100_000)
    size = 10_000_000
    bomb = zipped({"model.json": bytes(size)}, compression)
    if not honest:
        bomb = bomb.replace(struct.pack("<I", size), struct.pack("<I", 100))
    tracemalloc.start()
    try:
        with pytest.raises(ModelError, match="damaged"):
            model_from_bytes(bomb)
        assert tracemalloc.get_traced_memory()[1] < size / 10
    finally:
        tracemalloc.stop()


def test_a_model_that_packs_too_well_can_still_be_read(model, monkeypatch):
    monkeypatch.setattr(archive, "_ALWAYS_UNPACKED", 100_000)
    repetitive = replace(model, thesaurus={"手": ["1"] * 500_000})
    assert model_from_bytes(model_to_bytes(repetitive)).thesaurus == repetitive.thesaurus
