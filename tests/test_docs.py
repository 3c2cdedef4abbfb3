"""The manual's examples run, and its links lead somewhere. The tutorial has a test of its own."""

import inspect
import re
import shlex
import shutil
from annotationlib import Format
from pathlib import Path

import pytest

import spacy_wsd

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "assets" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return "".join(re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets" / "starter", tmp_path / "assets" / "starter")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/usage.md",
        "docs/ja.md",
        "docs/counting.md",
        "docs/readings.md",
        "docs/lookup.md",
        "docs/spelling.md",
        "docs/evaluation.md",
    ],
)
def test_python_examples(page, checkout, capsys):
    code = blocks(page, "python")
    assert code
    exec(code, {})
    printed = capsys.readouterr().out
    assert all(shown in printed for shown in re.findall("^# (.*)", code, re.M))


@pytest.mark.parametrize("page", ["README.md"])
def test_commands(page, checkout, run):
    commands = re.findall("^spacy-wsd (.*)", blocks(page, "sh"), re.M)
    assert commands
    for command in commands:
        arguments = shlex.split(command, comments=True)
        assert run(*arguments).returncode == 0, command
        assert "-o" not in arguments or Path(arguments[arguments.index("-o") + 1]).exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            headings = re.findall("^#+ (.*)", path.read_text("utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_documented_commands_and_options_exist(run):
    lines = {
        line for page in PAGES for line in re.findall(r"spacy-wsd ([a-z][^`|#\n]*)", page.read_text("utf-8"))
    }
    assert lines
    for line in lines:
        words = line.split()
        depth = 2 if words[0] in ("cooccur", "corpora", "dictionary") else 1
        shown = run(*words[:depth], "--help")
        assert shown.returncode == 0, line
        assert all(option in shown.stdout for option in re.findall(r"(?<= )--?[a-z][a-z-]*", line)), line


@pytest.mark.parametrize("name", spacy_wsd.__all__)
def test_the_reference_has_every_public_name_and_its_parameters(name):
    page, value = (ROOT / "docs" / "api.md").read_text("utf-8"), getattr(spacy_wsd, name)
    assert f"### {name}\n" in page or f"| `{name}` |" in page
    if inspect.isfunction(value):
        [shown] = re.findall(rf"^`{name}\((.*)\)`$", page, re.M)
        parameters = inspect.signature(value, annotation_format=Format.STRING).parameters
        assert re.findall(r"(?:^|, )\**(\w+)", shown) == list(parameters)
