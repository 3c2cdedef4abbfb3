import json
import shutil

import pytest
from lxml import html
from selenium import webdriver
from selenium.webdriver.support.select import Select

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.formats.inputs import read_records
from spacy_wsd.model.folder import load_model
from spacy_wsd.reports import gathering, picture
from spacy_wsd.tagging.records import tag_records
from spacy_wsd.tagging.tagger import Tagger
from spacy_wsd.training.inventories import create_dictionary
from spacy_wsd.training.sharing import export

DEVICE, ANIMAL = "マウスでアイコンをクリックした。", "実験用のマウスに餌を与えて飼育する。"
MARKUP = ["<script>手</script>", '"><img src=x onerror=document.title=1>手を洗う', "</svg>&amp;手{{ 7 * 7 }}"]


def write(source, folder, **options):
    counts = spacy_wsd.report(source, folder / "report.html", **options)
    return counts, html.fromstring((folder / "report.html").read_text(encoding="utf-8"))


def texts(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]


def rows(page):
    return texts(page, "//tr[@data-sense]/td[1]")


def confusion(page):
    return [texts(row, "*") for row in page.xpath("//table[@class='confusion']/tr")[1:]]


@pytest.fixture(scope="module")
def browser():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1280,900"):
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-background-networking")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    # Given the driver's path, Selenium does not start its manager, which downloads and sends statistics.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


def test_in_a_browser(browser, starter, starter_model, tmp_path):
    export(starter_model, tmp_path / "bare")  # so that the input's sentences are in the picture too
    source = [starter / "test.jsonl", *({"text": text} for text in MARKUP)]
    counts, _ = write(source, tmp_path, model=tmp_path / "bare", words=["手", "マウス"], title="</title><b>")
    browser.get(address := (tmp_path / "report.html").as_uri())

    def shown(selector):
        return browser.find_elements("css selector", f"section:not([hidden]) {selector}")

    assert [link.text for link in shown(".words a")] == ["手", "マウス"]
    shown(".words a")[0].click()
    assert [int(cell.text) for cell in shown(".count")] == list(counts["手"].values())
    sense = Select(shown("select[name=sense]")[0])
    sense.select_by_visible_text("method")
    assert [chip.text for chip in shown("[data-sense] .chip")] == ["method"] * counts["手"]["method"]
    sense.select_by_index(0)
    shown("input")[0].send_keys("ＳＣＲＩＰＴ")
    assert [cell.text for cell in shown(".before, .after")[:2]] == ["<script>", "手</script>"]
    assert shown("output")[0].text == "1 of 13 rows"

    tip, read = browser.find_element("id", "tip"), set()
    for dot in shown("circle"):
        webdriver.ActionChains(browser, duration=0).move_to_element(dot).perform()
        read.add(tip.text.split("\n")[0])
    assert read >= set(MARKUP)
    assert len({dot.value_of_css_property("fill") for dot in shown("circle")}) == 3
    assert shown(".edges")[0].get_attribute("d").startswith("M")

    assert browser.title == "</title><b>" and len(browser.find_elements("css selector", "script, img")) == 1
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert [one["request"]["url"] for one in requests if one["documentURL"].startswith(address)] == [address]


def test_counts_are_those_of_tagging_and_the_graph_is_the_models(starter, starter_model, tmp_path):
    counts, page = write(starter / "unlabelled.txt", tmp_path, model=starter_model, top=2)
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
    assert len(page.xpath("//circle")) == 12 and texts(page, "//figcaption")[0].startswith("12 of the")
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
    assert "mentions: 3" in result.stdout and "gold.csv:5" in result.stderr
    page = html.fromstring(output.read_text(encoding="utf-8"))
    assert confusion(page) == [["animal", "0", "0", "0"], ["device", "0", "1", "0"], ["<i>", "1", "0", "0"]]
    assert texts(page, "//li[@class='warning']") == ["Rows that cannot be used are left out: 1."]
    assert texts(page, "//table[@class='cases']")[-1] == f"{ANIMAL} answer animal label <i> gold.csv:3"


@pytest.mark.parametrize("table", [f"文\n{DEVICE}", f"文,単語,分類\n{DEVICE},マウス,苦情"])
def test_a_sheet_without_senses_gives_none(table, starter_model, tmp_path):
    (tmp_path / "plain.csv").write_text(table, encoding="utf-8")
    counts, page = write(tmp_path / "plain.csv", tmp_path, model=starter_model)
    assert (counts, confusion(page)) == ({"マウス": {"device": 1}}, [])


def test_withheld_answers_are_counted_and_listed_as_doubtful(starter_model, tmp_path):
    source = [{"text": "マウス。", "start": 0, "end": 3, "sense": "device"}]
    counts, page = write(source, tmp_path, model=starter_model, threshold=1)
    assert counts == {"マウス": {None: 1}} and confusion(page) == [["device", "1", "0"]]
    assert texts(page, "//table[@class='cases']//td[1]") == ["マウス。"] * 2


def test_an_exported_model_shows_none_of_its_sentences(starter_model, tmp_path):
    export(starter_model, tmp_path / "bare")
    source = [{"text": f"{n}番の{text}"} for n in range(3) for text in (DEVICE, ANIMAL)]
    _, page = write(source, tmp_path, model=tmp_path / "bare")
    drawn = {
        "".join(dot.get(f"data-{part}") for part in ("before", "word", "after"))
        for dot in page.xpath("//circle")
    }
    assert drawn == {item["text"] for item in source}


def test_the_dictionary_shows_words_that_are_ambiguous_in_the_text(tmp_path):
    source = [
        {"text": text} for text in ["甘いケーキを食べた。", "あの先生は採点が甘い。", *["学校がある。"] * 5]
    ]
    counts, page = write(source, tmp_path, top=1)
    assert list(counts) == ["甘い"] and "sweet-tasting" in texts(page, "//table[@class='senses']//*[@class]")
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
