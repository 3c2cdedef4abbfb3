"""The page in Chromium: with a mouse, by keyboard, on a phone and on paper."""

import json
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import spacy_wsd

MARKUP = ["<script>手</script>", '"><img src=x onerror=document.title=1>手を洗う', "</svg>&amp;手{{ 7 * 7 }}"]
LONG = "休みの日に庭で肉を焼いていたところ、隣の家の子どもが急に走ってきたので、慌てて手を伸ばして止めた。"
# The elements whose text is cut off, or lies outside the page.
CLIPPED = """return [...document.querySelectorAll("section td, section th, .meaning, figcaption")]
    .filter((cell) => cell.checkVisibility() && !cell.closest(".confusion"))
    .filter((cell) => cell.scrollWidth > cell.clientWidth + 1 && cell.clientWidth
        || cell.getBoundingClientRect().right > document.documentElement.clientWidth)
    .map((cell) => cell.textContent)"""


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


@pytest.fixture(scope="module")
def report(starter, starter_model, tmp_path_factory):
    """The page's address, and its counts."""
    folder = tmp_path_factory.mktemp("report")
    (posts := folder / f"{'posts_of_a_long_name' * 4}.txt").write_text(LONG, encoding="utf-8")
    source = [starter / "test.jsonl", posts, *({"text": text} for text in MARKUP)]
    counts = spacy_wsd.report(
        source,
        folder / "report.html",
        model=starter_model,
        words=["手", "マウス"],
        by="file",
        title="</title><b>",
    )
    return (folder / "report.html").as_uri(), counts


@pytest.fixture
def shown(browser, report):
    """Opens the section of 手, and gives a function that finds its elements."""
    browser.get("about:blank")
    browser.get(f"{report[0]}#word-手")
    yield lambda selector: browser.find_elements("css selector", f"section:not([hidden]) {selector}")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})


def resize(browser, width, *, mobile):
    metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": mobile}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def test_with_a_mouse(browser, report, shown):
    address, counts = report
    browser.find_element("link text", "Overview").click()
    assert [link.text for link in shown(".words a")] == ["手", "マウス"]
    shown(".words a")[0].click()
    assert [int(cell.text) for cell in shown(".count")] == list(counts["手"].values())
    sense = Select(shown("select[name=sense]")[0])
    sense.select_by_visible_text("method")
    assert [chip.text for chip in shown("[data-sense] .chip")] == ["method"] * counts["手"]["method"]
    sense.select_by_index(0)
    shown("input")[0].send_keys("ＳＣＲＩＰＴ")
    assert [cell.text for cell in shown(".before, .after")[:2]] == ["<script>", "手</script>"]
    webdriver.ActionChains(browser, duration=0).move_to_element(shown("circle")[-1]).perform()
    assert browser.find_element("css selector", "#tip mark").text
    assert len({dot.value_of_css_property("fill") for dot in shown("circle")}) == 3
    assert shown(".edges")[0].get_attribute("d").startswith("M")

    assert browser.title == "</title><b>" and len(browser.find_elements("css selector", "script, img")) == 1
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert {one["request"]["url"] for one in requests if one["documentURL"].startswith(address)} == {address}


def test_a_filter_matches_inflected_forms_and_survives_going_back(browser, shown):
    shown("input")[0].send_keys("焼く 伸ばす")
    assert ["".join(cell.text for cell in shown("[data-sense] :is(.before, .after)"))] == [LONG]
    browser.get("about:blank")
    browser.back()
    WebDriverWait(browser, 10).until(lambda _: len(shown("[data-sense]")) == 1)
    assert shown("input")[0].get_property("value") == "焼く 伸ばす"


def test_by_keyboard(browser, shown):
    def press(key):
        browser.switch_to.active_element.send_keys(key)

    browser.execute_script("arguments[0].focus()", shown("h1")[0])
    for _ in range(2):  # past the confusion table
        press(Keys.TAB)
    tip, read = browser.find_element("id", "tip"), set()
    for _ in shown("circle"):
        read.add(tip.text.split("\n")[0])
        press(Keys.ARROW_RIGHT)
    assert read >= {*MARKUP, LONG}
    press(Keys.ESCAPE)
    assert not tip.is_displayed()
    press(Keys.TAB)
    assert browser.switch_to.active_element == shown("input")[0]


def test_on_a_phone(browser, shown):
    def tap(element):
        browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        finger = webdriver.common.actions.pointer_input.PointerInput("touch", "finger")
        webdriver.ActionChains(browser, duration=0, devices=[finger]).click(element).perform()

    resize(browser, 390, mobile=True)
    assert browser.execute_script(CLIPPED) == []
    tip = browser.find_element("id", "tip")
    tap(shown("circle")[-1])
    WebDriverWait(browser, 10).until(lambda _: tip.is_displayed())
    tap(shown("h1")[0])
    WebDriverWait(browser, 10).until(lambda _: not tip.is_displayed())
    browser.find_element("link text", "Overview").click()
    assert browser.execute_script(CLIPPED) == []
    assert browser.execute_script("return document.documentElement.scrollWidth") == 390


def test_on_paper(browser, shown):
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    resize(browser, 718, mobile=False)  # A4 within its margins
    assert browser.execute_script(CLIPPED) == []
    assert all(cell.is_displayed() for cell in browser.find_elements("css selector", ".origin"))
    [graph], [figure] = shown("svg"), shown("figure")
    assert graph.rect["y"] + graph.rect["height"] <= shown("figcaption")[0].rect["y"]
    assert figure.value_of_css_property("break-inside") == "avoid"
