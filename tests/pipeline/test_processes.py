"""What shows only in a new interpreter."""

import json
from importlib.metadata import distribution

import pytest

WITHOUT_IMPORT = """
import json, sys, spacy
before = set(sys.modules)
spacy.blank("en")("Nothing of ours is needed.")
imported = sorted(set(sys.modules) - before)
nlp = spacy.load("ja_ginza")
nlp.add_pipe("wsd")
print(json.dumps({"imported": imported, "sense": nlp("ドライバーでねじを締めた。")[2]._.sense.gloss}))
"""
WORKERS = """
import json, multiprocessing, sys
import numpy, threadpoolctl, torch
import spacy_wsd

def senses(docs):
    return [[(each.start, each.id, round(each.score, 2)) for each in doc._.senses] for doc in docs]

if __name__ == "__main__":
    torch.set_num_threads(2)
    threadpoolctl.threadpool_limits(2)
    torch.ones(600, 600) @ torch.ones(600, 600), numpy.ones((600, 600)) @ numpy.ones((600, 600))
    torch.rand(10**6).exp()
    nlp = spacy_wsd.load()
    nlp.add_pipe("wsd", name="terms", config={"pretrained": sys.argv[1]})
    texts = ["ドライバーでねじを締めた。", "", "マウスに手を焼いた。" * 20, "金融市場が荒れた。"]
    found = []
    for method in ("fork", None, "fork", "spawn"):  # the first workers have to load the encoder themselves
        if method in (None, *multiprocessing.get_all_start_methods()):
            multiprocessing.set_start_method(method, force=True)
            found.append(senses(nlp.pipe(texts, n_process=2 if method else 1, batch_size=1)))
    print(json.dumps(found))
"""


def test_spacy_finds_the_component_and_other_pipelines_do_not_pay_for_it(python):
    result = json.loads(python("-c", WITHOUT_IMPORT))
    assert "screw" in result["sense"]
    assert {name for name in result["imported"] if name.startswith("spacy_wsd")} == {
        "spacy_wsd",
        "spacy_wsd.errors",
        "spacy_wsd.records",
        "spacy_wsd.pipeline",
        "spacy_wsd.pipeline.extensions",
        "spacy_wsd.pipeline.factory",
    }
    assert not {"scipy", "sklearn", "transformers", "jamdict_data"} & set(result["imported"])


@pytest.mark.parametrize("point", distribution("spacy-wsd").entry_points, ids=lambda point: point.name)
def test_every_entry_point_loads(point):
    assert callable(point.load())


def test_workers_give_the_same_senses_after_threads_have_run(python, encoder_model, tmp_path):
    (tmp_path / "workers.py").write_text(WORKERS, "utf-8")
    found = json.loads(python(tmp_path / "workers.py", encoder_model))
    assert found[0][0][0][:2] == [0, "tool"]
    assert found[1:] == found[:-1] != []
