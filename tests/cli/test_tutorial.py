import csv
import re
import shlex
import shutil
from pathlib import Path

from openpyxl import load_workbook

ROOT = Path(__file__).parents[2]


def label(path, answers):
    """As the reader does: from the drop-down where it has the answer, and otherwise by typing."""
    workbook = load_workbook(path)
    offered = [cell for row in workbook["choices"].values for cell in row if cell]
    for _, text, sense, *_ in workbook.active.iter_rows(min_row=2):
        answer = answers[re.sub("[【】]", "", text.value)]
        sense.value = next((choice for choice in offered if choice.endswith(f"[{answer}]")), answer)
    workbook.save(path)


def follow(page, tmp_path, monkeypatch, run):
    """Run the page's commands and fill in its sheets. Gives the right answers, and what was printed."""
    assets = shutil.copytree(ROOT / "assets" / "tutorial", tmp_path / "assets" / "tutorial")
    monkeypatch.chdir(tmp_path)
    answers = {row[0]: row[2] for row in csv.reader((assets / "answers.csv").read_text("utf-8").splitlines())}
    printed = {}
    for command in re.findall("^spacy-wsd (.*)", (ROOT / "docs" / page).read_text("utf-8"), re.M):
        name, *arguments = shlex.split(command)
        done = run(name, *arguments)
        assert done.returncode == 0, done
        printed[name] = done.stdout + done.stderr
        if name in ("start", "suggest", "check"):
            label(arguments[-1], answers)
    return answers, printed


def test_the_japanese_quick_start_does_the_whole_job(tmp_path, monkeypatch, run):
    _, printed = follow("ja.md", tmp_path, monkeypatch, run)
    assert "checked rows" in printed["count"] and "アプリ" in Path("報告.html").read_text("utf-8")


def test_the_tutorial_does_the_whole_job(tmp_path, monkeypatch, run):
    answers, printed = follow("tutorial.md", tmp_path, monkeypatch, run)
    assert re.search(r"マウス\W+10\W+28\W+10\W+\d+%", printed["train"])
    assert "The unlabelled text" in printed["train"]
    assert "need more examples" in printed["train"]
    assert float(re.search(r"Accuracy ([\d.]+)%", printed["evaluate"])[1]) >= 85
    assert re.search("ライン at 3-6: factory.*工場.*【ライン】", printed["explain"], re.S)
    assert "Nothing is new" in printed["add"]
    assert "40 labelled" in printed["add"]
    header, *rows = load_workbook("tagged.xlsx").active.values
    assert header[:4] == ("番号", "本文", "sense", "score")
    assert sum(answers[row[1]] == row[2] for row in rows) >= 0.9 * (len(answers) - 1)
    assert re.search(r"right on \d+ of the 38 checked rows", printed["count"])
    assert "corrected_share" in Path("counts.csv").read_text("utf-8")
    assert "factory" in Path("report.html").read_text("utf-8")
    assert Path("shared-model/model.zip").is_file()
