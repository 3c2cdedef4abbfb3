"""Encoders in eight bits, against the transformers library in float32."""

import numpy as np
import pytest
import torch
import transformers

from spacy_wsd.features import checkpoint
from spacy_wsd.features.bert import Bert
from spacy_wsd.features.encoder import Encoder
from spacy_wsd.features.transformer import Transformer

TEXT = "ドライバーでねじを締めた。"
SIZES = {"num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64, "hidden_size": 32}


def save(folder, make_encoder, kind, dtype):
    """Weights large enough that every layer matters."""
    vocabulary = len(transformers.AutoTokenizer.from_pretrained(make_encoder(folder)))
    model = kind(kind.config_class(vocab_size=vocabulary, **SIZES))
    for parameter in model.parameters():
        parameter.data += 0.15 * torch.randn_like(parameter)
    model.to(dtype).save_pretrained(folder)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16], ids=str)
@pytest.mark.parametrize(
    ("kind", "network"), [("BertModel", Bert), ("BertForMaskedLM", Bert), ("ElectraModel", Transformer)]
)
def test_a_word_has_the_vector_that_transformers_gives(make_encoder, tmp_path, kind, network, dtype):
    save(tmp_path, make_encoder, getattr(transformers, kind), dtype)
    model = transformers.AutoModel.from_pretrained(tmp_path, dtype=torch.float32)
    cut = transformers.AutoTokenizer.from_pretrained(tmp_path)(TEXT, return_tensors="pt")
    with torch.inference_mode():
        expected = model(**cut, output_hidden_states=True).hidden_states[2][0, 1:-1].sum(0).numpy()
    encoder = Encoder(str(tmp_path))
    found = encoder.encode([(TEXT, 0, len(TEXT))])[0, 0]
    assert isinstance(encoder._network, network)
    assert np.linalg.norm(found - expected) < 0.02 * np.linalg.norm(expected)
    assert np.array_equal(encoder.encode_whole(["マウスでねじを締めてみた。", TEXT])[1], found)


@pytest.mark.parametrize("kind", ["BertModel", "ElectraModel"])
def test_a_downloaded_encoder_loads_without_the_hub(make_encoder, tmp_path, monkeypatch, kind):
    repository, commit = tmp_path / "models--maker--tiny", "a" * 40
    save(repository / "snapshots" / commit, make_encoder, getattr(transformers, kind), torch.float32)
    monkeypatch.setitem(checkpoint._REVISIONS, "maker/tiny", commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: pytest.fail("The hub was asked."))
    assert Encoder("maker/tiny").encode([(TEXT, 0, 5)]).any()
