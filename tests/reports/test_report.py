import re
import tomllib
from importlib.resources import files

import pytest
from lxml import html

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.model.folder import load_model
from spacy_wsd.reports import gathering, picture
from spacy_wsd.tagging.records import tag_records
from spacy_wsd.tagging.tagger import Tagger
from spacy_wsd.training.inventories import create_dictionary

DEVICE, ANIMAL = "マウスでアイコンをクリックした。", "実験用のマウスに餌を与えて飼育する。"


def write(source, folder, **options):
    counts = spacy_wsd.report(source, folder / "report.html", **options)
    return counts, html.fromstring((folder / "report.html").read_text(encoding="utf-8"))


def texts(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]


def rows(page):
    return texts(page, "//tr[@data-sense]/td[1]")


def confusion(page):
    return [texts(row, "*") for row in page.xpath("//table[@class='confusion']/tr")[1:]]


def test_counts_are_those_of_tagging_and_the_graph_is_the_models(starter, starter_model, tmp_path):
    counts, page = write(
        starter / "unlabelled.txt", tmp_path, model=starter_model, top=2, training_sentences=True
    )
    answered = tag_records(
        [Tagger(load_model(starter_model))], read_records(starter / "unlabelled.txt", labelled=False)
    )
    tagged = [(answer.lemma, answer.sense) for _, answers in answered for answer in answers]
    assert counts == {
        word: {sense: tagged.count((word, sense)) for w, sense in tagged if w == word} for word in counts
    }
    assert len(counts) == 2 and "Of the 10 words counted" in page.text_content()
    graph, svg = load_model(starter_model).graphs[next(iter(counts))], page.xpath("//svg")[0]
    assert (len(svg.xpath("circle")), len(svg.get("data-edges").split())) == (
        len(graph.examples),
        len(graph.edges),
    )
    assert not page.xpath("//table[@class='confusion']") and str(starter) not in html.tostring(page).decode()


def test_a_large_input_is_counted_exactly_and_sampled_fairly(starter_model, tmp_path, monkeypatch):
    monkeypatch.setattr(gathering, "LINES", 20)
    monkeypatch.setattr(picture, "MAX_NODES", 12)
    source = [{"text": text} for text in [*(f"{n}番の{DEVICE}" for n in range(200)), *[ANIMAL] * 1000]]
    counts, page = write(source, tmp_path, model=starter_model)
    assert counts == {"マウス": {"animal": 1000, "device": 200}}
    assert "21 rows for 1,200 mentions" in texts(page, "//*[@class='sampled']")[0]
    assert 4 < sum(int(row[:-2]) >= 100 for row in rows(page) if "番" in row) < 16
    assert texts(page, "//*[@class='repeats']")[0] == "×1,000"
    _, stored = write(source[:1], tmp_path, model=starter_model, training_sentences=True)
    assert len(stored.xpath("//circle")) == 12 and texts(stored, "//figcaption")[0].startswith("12 of the")
    assert "クリック200" in texts(page, "//dd")[-1] + texts(page, "//dd")[-2]
    assert rows(write(iter(source[::-1]), tmp_path, model=starter_model)[1]) == rows(page)


def test_a_sheet_with_labels_gives_a_confusion_table(run, starter_model, tmp_path):
    sheet, output = tmp_path / "gold.csv", tmp_path / "report.html"
    lines = [
        "文,単語,語義",
        f"{DEVICE},マウス,device",
        f"{ANIMAL},マウス,<i>",
        f"{ANIMAL},マウス,",
        "雨だ。,マウス,device",
    ]
    sheet.write_text("\n".join(lines), encoding="cp932")
    result = run("report", sheet, "-m", starter_model, "-o", output)
    assert "mentions: 3" in result.stdout
    page = html.fromstring(output.read_text(encoding="utf-8"))
    assert confusion(page) == [["animal", *"0000"], ["device", *"0101"], ["<i>", *"1000"]]
    assert f"{ANIMAL} answer animal label <i> gold.csv:3" in texts(page, "//table[@class='cases flowing']/tr")


@pytest.mark.parametrize("table", [f"文\n{DEVICE}", f"文,単語,分類\n{DEVICE},マウス,苦情"])
def test_a_sheet_without_senses_gives_none(table, starter_model, tmp_path):
    (tmp_path / "plain.csv").write_text(table, encoding="utf-8")
    counts, page = write(tmp_path / "plain.csv", tmp_path, model=starter_model)
    assert (counts, confusion(page)) == ({"マウス": {"device": 1}}, [])


def test_withheld_answers_are_counted_and_listed_as_doubtful(starter_model, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_wsd.reports.gathering.DOUBTFUL_BELOW", 1)  # whatever the model scores here
    source = [{"text": "マウス。", "start": 0, "end": 3, "sense": "device"}]
    counts, page = write(source, tmp_path, model=starter_model, threshold=1)
    assert counts == {"マウス": {None: 1}} and confusion(page) == [["device", "0", "1"]]
    assert texts(page, "//table[@class='cases flowing']//td[1]") == ["マウス。"] * 2
    assert texts(page, "//table[@class='senses']//*[@class='chip none']") == ["no answer"]


def test_the_page_holds_no_training_sentence_or_local_path(starter_rows, tmp_path):
    (private := tmp_path / "patients.txt").write_text(
        "山田さんはマウスにかまれて来院した。", encoding="utf-8"
    )
    spacy_wsd.train(starter_rows("マウス"), tmp_path / "model", unlabelled=private)
    source = [{"text": f"{n}番の{text}"} for n in range(3) for text in (DEVICE, ANIMAL)]
    _, page = write(source, tmp_path, model=tmp_path / "model")
    parts = ("data-before", "data-word", "data-after")
    assert {"".join(map(dot.get, parts)) for dot in page.xpath("//circle")} == {
        item["text"] for item in source
    }
    written = (tmp_path / "report.html").read_text("utf-8")
    assert not any(secret in written for secret in ("山田", "patients", tmp_path.name, "EDRDG"))
    write(source, tmp_path, model=tmp_path / "model", training_sentences=True)
    assert "山田" in (tmp_path / "report.html").read_text("utf-8")


def test_figures_equal_those_of_count_and_evaluate(starter_model, tmp_path):
    lines = [
        "日付,文,単語,語義",
        f"2024/1/5,{DEVICE},マウス,device",
        f"2024/2/5,{ANIMAL}ドライバーでねじを締めた。,マウス,animal",
        "2024/2/6,ラインで連絡した。,ライン,river",
    ]
    (sheet := tmp_path / "gold.csv").write_text("\n".join(lines), encoding="utf-8")
    counts, page = write(sheet, tmp_path, model=starter_model, by="日付")
    assert spacy_wsd.evaluate(sheet, starter_model).overall.accuracy == 2 / 3
    assert "right on 2 of 3" in texts(page, "//li[@class='accuracy']")[0]
    table = [row for row in spacy_wsd.count(sheet, model=starter_model, by="日付").rows if row["count"]]
    assert counts.keys() == {row["term"] for row in table} == {"マウス", "ライン", "ドライバー"}
    for row in table:
        [chart] = texts(page, f"//*[@id='word-{row['term']}']//table[@class='groups']/tr[th='{row['日付']}']")
        assert f"{row['sense']} {row['count']} {row['share']:.1%} ({row['share_low']:.0%}–100%)" in chart


def test_a_tagged_sheet_has_no_accuracy(starter_model, tmp_path):
    spacy_wsd.tag([{"text": DEVICE, "lemma": "マウス"}], tmp_path / "tagged.csv", model=starter_model)
    counts, page = write(tmp_path / "tagged.csv", tmp_path, model=starter_model)
    assert counts == {"マウス": {"device": 1}} and "right on" not in page.text_content()


def test_every_line_can_be_traced_and_repeats_are_no_sample(starter_model, tmp_path):
    name = "とても長いファイル名" * 4 + ".txt"
    for year, text in (("2023", DEVICE), ("2024", f"雨だ。\n{ANIMAL}\n{ANIMAL}")):
        (tmp_path / "in" / year).mkdir(parents=True)
        (tmp_path / "in" / year / name).write_text(text, encoding="utf-8")
    _, page = write(tmp_path / "in", tmp_path, model=starter_model)
    assert texts(page, "//tr[@data-sense]/td[@class='origin']") == [f"2024/{name}:2 ×2", f"2023/{name}:1"]
    assert not page.xpath("//*[@class='sampled']")


def test_the_page_in_japanese(run, starter, starter_model, tmp_path):
    folder = files("spacy_wsd.reports") / "templates"
    templates = "".join(each.read_text("utf-8") for each in folder.iterdir() if each.name.endswith(".jinja"))
    phrases = {match[1] for match in re.findall(r"""\b_\((["'])(.+?)\1[,)]""", templates)}
    translations = tomllib.loads((folder / "ja.toml").read_text("utf-8"))
    assert len(phrases) > 50 and phrases <= translations.keys()
    assert all(set(re.findall("{.*?}", a)) == set(re.findall("{.*?}", b)) for a, b in translations.items())
    run(
        "report",
        starter / "test.jsonl",
        "-m",
        starter_model,
        "--top",
        1,
        "--language",
        "ja",
        "-o",
        tmp_path / "a.html",
    )
    page = html.fromstring((tmp_path / "a.html").read_text("utf-8"))
    assert page.get("lang") == "ja" and "ラベルのある 100 行" in page.text_content()


def test_a_dictionary_word_is_counted_as_it_is_written(tmp_path):
    source = [
        {"text": text}
        for text in ("友達にラインでスタンプを送った。", "工場のラインが止まった。", "ラインを引く。")
    ]
    counts, page = write(source, tmp_path)
    assert sum(counts["ライン"].values()) == 3 and "ＬＩＮＥ" not in counts
    assert "EDRDG" in texts(page, "//footer")[0]


def test_the_dictionary_shows_words_that_are_ambiguous_in_the_text(tmp_path):
    source = [
        {"text": text}
        for text in ["ドライバーでねじを締めた。", "タクシーのドライバーだ。", *["学校がある。"] * 5]
    ]
    counts, page = write(source, tmp_path, top=1)
    assert list(counts) == ["ドライバー"] and "screwdriver" in "".join(texts(page, "//*[@class='meaning']"))
    [[_, [tool, *_]]] = spacy_wsd.tag_stream(source[:1])
    assert tool.paraphrase in texts(page, "//table[@class='senses']//span")
    assert list(write(source, tmp_path, words=["学校"])[0]) == ["学校"]


@pytest.mark.parametrize(
    "inventory",
    [
        "word,gloss\nマウス,a device to click with\nマウス,an animal\n",
        "03793489-n\tjpn:lemma\tマウス\n02330245-n\tjpn:lemma\tマウス\n",
    ],
)
def test_an_inventory_without_examples(inventory, tmp_path):
    (tmp_path / "senses.txt").write_text(inventory, encoding="utf-8")
    create_dictionary(tmp_path / "senses.txt", tmp_path / "model")
    source = [{"text": f"{n}番の{DEVICE}"} for n in range(5)]
    counts, page = write(source, tmp_path, model=tmp_path / "model")
    assert sum(counts["マウス"].values()) == len(page.xpath("//circle")) == 5


def test_nothing_is_written_by_mistake(starter_model, tmp_path):
    (source := tmp_path / "text.html").write_text("雨だ。", encoding="utf-8")
    for name, problem in (
        ("text.html", "also an input"),
        ("a.pdf", "end in .html"),
        ("a.html", "not mention"),
    ):
        with pytest.raises(InputError, match=problem):
            spacy_wsd.report(source, tmp_path / name, model=starter_model)
    assert list(tmp_path.iterdir()) == [source]
