"""A current JMdict: downloading it, and carrying the bundled knowledge over to it."""

import gzip
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import spacy_wsd
from spacy_wsd import InputError
from spacy_wsd.inventory import download
from spacy_wsd.inventory.editions import with_keys
from spacy_wsd.inventory.entries import Entry, Form, Sense
from spacy_wsd.inventory.lexicon import Lexicon, SenseNotes
from spacy_wsd.inventory.packing import compile_inventory

EDITION = """\
<!DOCTYPE JMdict [
<!ENTITY n "noun (common) (futsuumeishi)">
<!ENTITY rK "rarely used kanji form">
<!ENTITY sK "search-only kanji form">
]>
<JMdict created="2030-01-02">
<entry><ent_seq>1088560</ent_seq><r_ele><reb>ドライバー</reb></r_ele>
<sense><pos>&n;</pos><gloss>screwdriver</gloss><gloss>turnscrew (old; rare)</gloss></sense></entry>
<entry><ent_seq>9000001</ent_seq><k_ele><keb>星活</keb></k_ele><r_ele><reb>ほしかつ</reb></r_ele>
<sense><pos>&n;</pos><gloss>stargazing</gloss></sense></entry>
<entry><ent_seq>9000002</ent_seq>
<k_ele><keb>林檎</keb><ke_inf>&rK;</ke_inf></k_ele><k_ele><keb>苹果</keb><ke_inf>&sK;</ke_inf></k_ele>
<r_ele><reb>りんご</reb></r_ele><sense><pos>&n;</pos><gloss>apple</gloss></sense></entry>
</JMdict>
"""
FILES = {"/JMdict_e.gz": gzip.compress(EDITION.encode()), "/page": b"<html>Down for repairs</html>"}
FILES["/cut"] = FILES["/JMdict_e.gz"][:-40]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        scheme = {"/moved": "http", "/elsewhere": "ftp"}.get(self.path)
        self.send_response(302 if scheme else 200 if self.path in FILES else 404)
        if scheme:
            self.send_header("Location", f"{scheme}://{self.headers['Host']}/JMdict_e.gz")
        self.end_headers()
        self.wfile.write(FILES.get(self.path, b""))

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as local, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        Thread(target=local.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{local.server_port}"
        local.shutdown()


def test_one_command_gives_a_current_dictionary(run, server, mentions, tmp_path):
    done = run("dictionary", "update", "-o", tmp_path, "--url", f"{server}/moved")
    assert "3 senses" in done.stdout
    assert "carries over" in done.stdout
    new, tool = mentions(tmp_path, "星活にドライバーを使う。")
    assert (new.id, new.reading) == ("jmdict-2030-01-02:9000001.1", "ほしかつ")
    dictionary, bundled = spacy_wsd.Dictionary(tmp_path), spacy_wsd.Dictionary().sense("jmdict:1088560.2")
    assert tool.paraphrase == bundled.paraphrase
    assert dictionary.sense(tool.id).glosses == ("screwdriver", "turnscrew (old; rare)")

    [apple] = dictionary.lookup("苹果")
    assert (apple.headword, apple.spellings) == ("りんご", ("林檎",))
    assert [each.lemma for each in mentions(tmp_path, "苹果とりんごを買う。")] == ["りんご", "りんご"]
    assert "--overwrite" in run("dictionary", "update", "-o", tmp_path, "--url", f"{server}/moved").stderr


@pytest.mark.parametrize(
    ("path", "message"),
    [("/none", "404"), ("/page", "expected <JMdict>"), ("/cut", "cut short"), ("/elsewhere", "http to ftp")],
)
def test_a_failed_download_names_the_address_and_writes_nothing(server, tmp_path, path, message):
    with pytest.raises(InputError, match=f"{server}{path}.*{message}"):
        spacy_wsd.update_dictionary(tmp_path, url=server + path)
    assert not list(tmp_path.iterdir())


def test_the_limits_of_a_download(server, write, tmp_path, monkeypatch):
    assert download.JMDICT_URL.startswith("https://")
    with pytest.raises(InputError, match="must start with https"):
        spacy_wsd.update_dictionary(tmp_path, url=write("JMdict", EDITION).as_uri())
    monkeypatch.setattr(download, "MAX_DOWNLOAD_BYTES", 100)
    with pytest.raises(InputError, match="larger than 100 bytes"):
        spacy_wsd.update_dictionary(tmp_path, url=f"{server}/JMdict_e.gz")


def entry(number, *glosses, spelling="根"):
    senses = (Sense("", gloss, parts=("noun",), key=number * 100 + n) for n, gloss in enumerate(glosses, 1))
    return Entry((Form(spelling),), (Form("ね"),), tuple(senses), number)


OLD = "root; stalk; stem", "source; origin", "true nature"


@pytest.mark.parametrize(
    ("new", "keys"),
    [
        (entry(1, *reversed(OLD)), [103, 102, 101]),
        (entry(1, "reef", "roots (of a plant); stalks", "origin; cause"), [0, 101, 102]),
        (entry(1, OLD[0], OLD[1], "character at heart"), [101, 102, 103]),
        (entry(1, "root; stalk", "stem", *OLD[1:]), [101, 101, 102, 103]),
        (entry(1, OLD[0], "root (of a tooth)", *OLD[1:]), [101, 0, 102, 103]),
        (entry(1, OLD[0], "source; origin; true nature"), [101, 103]),
        (entry(2, "true nature", "reef"), [103, 0]),
        (entry(2, "true nature", spelling="音"), [0]),
    ],
    ids=["reordered", "reworded", "rewritten", "split", "added", "merged", "moved", "another word"],
)
def test_senses_keep_their_keys(new, keys):
    shares = {101: 0.6, 102: 0.1, 103: 0.3}
    lexicon = Lexicon(Lexicon.pack({"根": shares}, dict.fromkeys(shares, SenseNotes())))
    [keyed] = with_keys([new], compile_inventory("jmdict", [entry(1, *OLD)]), lexicon)
    assert [sense.key for sense in keyed.senses] == keys
    kept = lexicon.coverage(compile_inventory("jmdict", [keyed]).arrays["keys"])
    assert kept == pytest.approx(
        (len(shares.keys() & keys) / 3, sum(shares.get(k, 0) for k in set(keys))), abs=0.01
    )
