"""The inputs of speed.py, each made when it is first needed."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from itertools import combinations, cycle, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
STARTER = ROOT / "assets" / "starter"
PROGRAM = [sys.executable, "-m", "spacy_wsd"]
SENTENCE = "朝の市場で魚を買ってから、ドライバーに荷物を渡した。"
TERM_SHARE = 0.03


def read_lines(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as stream:
        return [line.rstrip("\n") for line in stream if line.strip()]


class Data:
    def __init__(self, source: Path, folder: Path) -> None:
        self.source, self.folder = source, folder

    def lines(self, size: int) -> list[str]:
        """Evenly spread over the source, or the source again and again."""
        lines = read_lines(self.source)
        return list(islice(cycle(lines[:: max(1, len(lines) // size)]), size))

    def text(self, size: int) -> Path:
        return self._file(f"text-{size}.txt", lambda: self.lines(size))

    def mentioning(self, size: int) -> Path:
        """Text in which a starter term is sure to occur."""
        return self._file(f"mentioning-{size}.txt", lambda: [SENTENCE, *self.lines(size)[1:]])

    def document(self, size: int) -> Path:
        return self._file(f"document-{size}.txt", lambda: ["".join(self.lines(size))])

    def labelled(self, size: int, name: str = "train") -> Path:
        """Starter examples. Beyond their number they are repeated, each time after another numeral."""

        def rows() -> Iterable[str]:
            examples = list(map(json.loads, read_lines(STARTER / f"{name}.jsonl")))
            spread = examples[:: max(1, len(examples) // size)]
            for n, example in enumerate(islice(cycle(spread), size)):
                prefix = f"{n // len(spread)} " if n >= len(spread) else ""
                offsets = {end: example[end] + len(prefix) for end in ("start", "end")}
                yield json.dumps({**example, **offsets, "text": prefix + example["text"]})

        return self._file(f"{name}-{size}.jsonl", rows)

    def labelled_text(self, size: int) -> Path:
        rows = read_lines(self.labelled(size))
        return self._file(f"train-{size}.txt", lambda: [json.loads(row)["text"] for row in rows])

    def model(self, size: int = 200) -> Path:
        return self._made(f"model-{size}", "train", self.labelled(size), "--no-check")

    def counts(self, size: int) -> Path:
        return self._made(f"counts-{size}", "cooccur", "count", self.text(size))

    def five_terms(self) -> Path:
        """A model of the five starter terms that together come closest to 3% of the source's lines."""

        def rows() -> Iterable[str]:
            tagged = read_lines(self._made("found.jsonl", "tag", self.source, "-m", self.model()))
            examples = {row: json.loads(row)["lemma"] for row in read_lines(STARTER / "train.jsonl")}
            found = [{answer["lemma"] for answer in json.loads(line)["senses"]} for line in tagged]
            shares = {
                five: sum(not terms.isdisjoint(five) for terms in found) / len(found)
                for five in combinations(sorted(set(examples.values())), 5)
            }
            best = min(shares, key=lambda five: abs(shares[five] - TERM_SHARE))
            print(f"The five terms, {' '.join(best)}, are in {shares[best]:.2%} of lines.", file=sys.stderr)
            return [row for row, term in examples.items() if term in best]

        return self._made("five-terms", "train", self._file("five.jsonl", rows), "--no-check")

    def project(self) -> Path:
        """A copy of the project in which the starter model is already trained."""
        if not (project := self.folder / "project").exists():
            shutil.copytree(self.model(), project / "training" / "model")
            shutil.copytree(ROOT / "configs", project / "configs")
            shutil.copytree(STARTER, project / "assets" / "starter")
            shutil.copy(ROOT / "project.yml", project)
        return project

    def output(self, suffix: str = "") -> Path:
        """A name that is free. The last output is removed."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        (self.folder / "out").mkdir()
        return self.folder / "out" / f"result{suffix}"

    def _file(self, name: str, lines: Callable[[], Iterable[str]]) -> Path:
        if not (path := self.folder / name).exists():
            path.write_text("".join(f"{line}\n" for line in lines()), encoding="utf-8")
        return path

    def _made(self, name: str, *command: str | Path) -> Path:
        if not (path := self.folder / name).exists():
            done = subprocess.run([*PROGRAM, *command, "-o", path], capture_output=True, text=True)
            if done.returncode:
                sys.exit(f"Cannot make {name}:\n{done.stderr}")
        return path
