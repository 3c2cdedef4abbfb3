"""On a real Ray, which listens on the loopback address alone."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from ipaddress import ip_address

import pytest

import spacy_wsd
from spacy_wsd import Cooccurrence, InputError, WsdError
from spacy_wsd.corpus import cluster
from spacy_wsd.corpus import run as tagging
from spacy_wsd.corpus.mappers import mapper_for

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:ray.data")

LINES = [f"{n}日は朝の市場で魚を買った。" if n % 3 else f"{n}日は首が痛かった。" for n in range(60)]


@pytest.fixture(scope="module", autouse=True)
def ray(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patched:
        patched.setenv("HOME", str(tmp_path_factory.mktemp("home")))  # Ray keeps a token there
        patched.setattr(cluster, "_ITEMS_PER_CORE", 4)
        with cluster.connected("local", 2):
            yield cluster.ray


@pytest.fixture
def shards(tmp_path):
    (tmp_path / "shards").mkdir()
    for n in range(3):
        (tmp_path / "shards" / f"{n}.txt").write_text(
            "\n".join(LINES[20 * n : 20 * n + 20]), encoding="utf-8"
        )
    return tmp_path / "shards"


def test_output_equals_the_local_one_although_a_worker_is_killed(
    shards, tmp_path, starter_model, monkeypatch
):
    class Mortal(tagging.TaggingJob):
        def __call__(self, records):
            if LINES[30] in [record.text for record in records] and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return super().__call__(records)

    monkeypatch.setattr(tagging, "BATCH_CHARS", 120)
    monkeypatch.setattr(tagging, "FILTERED_BATCH_CHARS", 120)
    spacy_wsd.tag(shards, tmp_path / "here.jsonl", model=starter_model)
    monkeypatch.setattr(tagging, "TaggingJob", Mortal)
    summary = spacy_wsd.tag(shards, tmp_path / "ray.jsonl", model=starter_model, ray="local")
    assert (tmp_path / "killed").exists()
    assert summary.records == len(LINES)
    assert (tmp_path / "ray.jsonl").read_bytes() == (tmp_path / "here.jsonl").read_bytes()


def test_counts_equal_the_local_ones(shards, monkeypatch):
    monkeypatch.setattr("spacy_wsd.cooccurrence.corpus.BATCH_CHARACTERS", 300)
    here, on_ray = (Cooccurrence.from_files(shards, mapper=mapper_for(ray=ray)) for ray in (None, "local"))
    assert on_ray.count("市場", "魚") == 40
    assert on_ray.words == here.words
    assert (on_ray.matrix() != here.matrix()).nnz == 0


def test_a_command_joins_a_running_cluster(ray, shards, tmp_path):
    address = ray.get_runtime_context().gcs_address
    command = ["cooccur", "count", shards, "-o", tmp_path / "counts", "--ray", address]
    subprocess.run([sys.executable, "-m", "spacy_wsd", *command], check=True)
    assert Cooccurrence.load(tmp_path / "counts").count("市場", "魚") == 40


def test_errors_reach_the_caller(monkeypatch):
    with pytest.raises(InputError, match="not -1"):
        list(mapper_for(ray="local")(mapper_for, [-1]))
    monkeypatch.setattr(cluster, "_RETRIES", 0)
    with pytest.raises(WsdError, match="could not finish a batch"):
        list(mapper_for(ray="local")(os._exit, [1]))


def test_it_keeps_to_the_loopback_address(ray):
    import psutil  # Ray brings it along

    sockets = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            sockets += process.net_connections() if "ray" in " ".join(process.cmdline()) else []
    addresses = {
        ip_address(end.ip.removeprefix("::ffff:")) for s in sockets for end in (s.laddr, s.raddr) if end
    }
    assert addresses
    assert all(address.is_loopback for address in addresses)
    # The process that would probe the clouds' metadata services.
    assert "dashboard" not in ray._private.worker._global_node.all_processes
    assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
