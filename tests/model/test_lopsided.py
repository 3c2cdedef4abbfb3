"""Terms with one dominant sense, or only one, on the real parser."""

import spacy_wsd
from spacy_wsd.training import changes

BURGERS = [
    f"{who}{what}"
    for who in ("今日は", "友達と", "昼休みに", "久しぶりに", "駅前の")
    for what in (
        "マックでポテトを食べた。",
        "マックに行きました。",
        "マックのセットを頼んだ。",
        "マックに寄って帰る。",
        "マックで休んでいます。",
        "マックがいいですね。",
        "マックで待ち合わせた。",
        "マックの新作を買った。",
    )
]
COMPUTER = "パソコンはウィンドウズからマックに乗り換えた。"


def labelled(texts, sense, term):
    return [{"text": text, "lemma": term, "sense": sense} for text in texts]


def test_one_example_of_a_rare_sense_is_not_spread_over_the_text(tmp_path):
    posts = [{"text": text} for text in (*BURGERS, COMPUTER)]
    rows = labelled(BURGERS[::5], "burger", "マック") + labelled([COMPUTER], "computer", "マック")
    spacy_wsd.train(rows, tmp_path / "model", unlabelled=posts)
    counts = {row["sense"]: row["count"] for row in spacy_wsd.count(posts, model=tmp_path / "model").rows}
    assert counts == {"burger": 40, "computer": 1}


def test_a_sole_sense_is_doubted_in_an_unlike_context(tmp_path, mentions):
    texts = [
        f"{where}のパソコンで{what}"
        for where in ("会社", "自宅", "学校")
        for what in (
            "ウイルス対策ソフトを更新した。",
            "ウイルス感染と不正アクセスが起きた。",
            "ウイルス付きのメールを開いた。",
        )
    ]
    spacy_wsd.train(labelled(texts, "malware", "ウイルス"), tmp_path / "model")
    tested = "役所のパソコンでウイルス対策ソフトを更新する。", "冬はウイルス感染で熱を出す患者が増える。"
    answers = [mentions(tmp_path / "model", text, threshold=0.6)[0].id for text in tested]
    assert answers == ["malware", None]


def test_losing_to_the_most_frequent_sense_is_said_plainly(run, tmp_path):
    rows = [f"{text},マック,{'ab'[n % 3 == 0]}" for n, text in enumerate(BURGERS[:16])]
    (sheet := tmp_path / "random.csv").write_text("\n".join(["text,term,sense", *rows]), encoding="utf-8")
    assert "does worse than always answering a" in run("train", sheet, "-o", tmp_path / "model").stdout
    sheet.write_text(sheet.read_text("utf-8").replace(",b", ",a"), encoding="utf-8")
    assert "does worse than always giving" in run("evaluate", sheet, "-m", tmp_path / "model").stdout


def test_the_dictionary_helps_where_few_labels_say_little(tmp_path, mentions, monkeypatch):
    rows = labelled(["ドライバーでねじを締めた。", "工具箱にドライバーがある。"], "tool", "ドライバー")
    rows += labelled(
        ["トラックのドライバーが休む。", "タクシーのドライバーに道を聞く。"], "person", "ドライバー"
    )
    spacy_wsd.train(rows, tmp_path / "helped")
    monkeypatch.setattr(changes, "with_vote", lambda name, term, examples: term)
    spacy_wsd.train(rows, tmp_path / "alone")
    for text, sense in (
        ("高齢のドライバーで事故が増えた。", "person"),
        ("電動のドライバーが家具の組み立てに要る。", "tool"),
    ):
        helped, alone = (dict(mentions(tmp_path / name, text)[0].scores) for name in ("helped", "alone"))
        assert helped[sense] > alone[sense]
