"""Kinds of fault that users of similar tools run into, each with the right behaviour."""

import json

import pytest

import spacy_wsd
from spacy_wsd.model.archive import model_to_bytes
from spacy_wsd.model.knowledge import bundled_jmdict


def sense_of(nlp, text, word):
    doc = nlp(text)
    return doc.char_span(at := text.index(word), at + len(word), alignment_mode="expand")[0]._.sense


def entry(sense):
    return sense.partition(".")[0]


def tagged(run, source, *options):
    output = source.with_name("tagged.jsonl")
    assert run("tag", source, "-o", output, *options).returncode == 0
    return [json.loads(line) for line in output.read_bytes().splitlines()]


def test_one_word_twice_with_two_senses(nlp):
    doc = nlp("ドライバーでねじを締めてから、ドライバーに荷物を渡した。")
    tool, person = (token._.sense for token in doc if token.text == "ドライバー")
    assert "screwdriver" in tool.gloss
    assert "vehicle" in person.gloss


def test_kana_reaches_the_senses_of_every_kanji_spelling(nlp):
    texts = {"壁に絵をかけた。": "かけ", "サラダに酢を掛けた。": "掛け", "橋を架けた。": "架け"}
    found = [sense_of(nlp, text, word) for text, word in texts.items()]
    assert len({mention.id for mention in found}) == 3
    assert all(mention.text == word for mention, word in zip(found, texts.values(), strict=True))
    in_kana = spacy_wsd.Dictionary().at("壁に絵をかけた。", 4)  # a mention lists only the likely entries
    assert {mention.id for mention in found} <= {own.definition.id for each in in_kana for own in each.senses}
    for mention, meaning in zip(found, ["hang", "sprinkle", "build"], strict=True):
        assert meaning in mention.gloss or (meaning == "build" and "bridge" in mention.gloss)


def test_three_spellings_of_one_entry(nlp):
    found = nlp("子供と子どもとこども。")._.senses
    assert [mention.text for mention in found] == ["子供", "子ども", "こども"]
    assert len({entry(mention.id) for mention in found}) == 1
    assert "child" in found[0].gloss


@pytest.mark.parametrize(
    ("text", "word", "reading"),
    [("朝の市場で魚を買う。", "市場", "いちば"), ("人気のない夜道を歩く。", "人気", "ひとけ")],
    ids=["ichiba", "hitoke"],
)
def test_sudachis_reading_is_evidence_and_no_filter(nlp, text, word, reading):
    assert sense_of(nlp, text, word).reading.startswith(reading)


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("この問題にはずいぶん手を焼いた。", "手を焼い"),
        ("この問題には手をさんざん焼いた。", "手をさんざん焼い"),
    ],
    ids=["whole", "split"],
)
def test_an_idiom_is_one_mention(nlp, text, idiom):
    found = {mention.text: mention for mention in nlp(text)._.senses}
    assert found[idiom].lemma == "手を焼く"
    assert not {"手", "焼い"} & found.keys()
    assert ("さんざん" in found) == ("さんざん" in text)


def test_an_idiom_read_literally_is_plain_words(nlp):
    assert [mention.text for mention in nlp("コンロで手を焼いた。")._.senses] == ["コンロ", "手", "焼い"]


@pytest.mark.parametrize(
    ("text", "word"), [("読んでみる。", "みる"), ("雨が降っている。", "いる")], ids=["miru", "iru"]
)
def test_an_auxiliary_gets_its_auxiliary_sense_or_none(nlp, text, word):
    if mention := sense_of(nlp, text, word):
        [sense] = (sense for sense in bundled_jmdict().entry_of(mention.id).senses if sense.id == mention.id)
        assert "auxiliary" in sense.parts
    assert len(nlp(text)._.senses) >= 1


def test_a_noun_that_can_be_a_counter_has_a_sense(nlp):
    assert [mention.text for mention in nlp("手と本と点。")._.senses] == ["手", "本", "点"]


def test_a_term_is_found_inside_a_compound(starter_model, mentions):
    [mention] = mentions(starter_model, "金融市場が荒れた。")
    assert (mention.lemma, mention.start, mention.end, mention.span.text) == ("市場", 2, 4, "金融市場")


def test_a_term_is_found_through_its_normalised_form(example, mentions, tmp_path):
    spacy_wsd.train([example("友人に事情を【話す】。", "tell", "話す")], tmp_path)
    assert [(each.text, each.lemma) for each in mentions(tmp_path, "英語が話せる。")] == [("話せる", "話す")]


def test_a_sense_that_was_never_labelled_is_marked(starter_rows, mentions, tmp_path):
    spacy_wsd.train([row for row in starter_rows("マウス") if row["sense"] == "device"], tmp_path)
    [animal] = mentions(tmp_path, "マウスに薬を投与した。")
    assert animal.novel
    assert animal.score < 0.5
    assert [mention.id for mention in mentions(tmp_path, "マウスに薬を投与した。", threshold=0.1)] == [None]
    assert mentions(tmp_path, "パソコンのマウスをクリックした。", threshold=0.5)[0].id == "device"


def test_long_texts_have_right_offsets_and_end_no_batch(nlp):
    texts = ["犬だ。", "あ" * 16384 + "。犬だ。", "犬が庭で水を飲んで" * 1900, "犬だ。"]
    docs = list(nlp.pipe(texts))
    assert [doc.text for doc in docs] == texts
    for doc, text in zip(docs, texts, strict=True):
        dogs = [mention.start for mention in doc._.senses if mention.lemma == "犬"]
        assert dogs == [at for at, character in enumerate(text) if character == "犬"]


def test_long_lines_have_right_offsets_on_the_command_line(run, starter_model, tmp_path):
    lines = ["あ" * 16384 + "マウス", ("雨が降る" * 25_000 + "マウスを動かす") * 17, "マウス"]
    assert len(lines[1].encode()) > 5_000_000
    (tmp_path / "long.txt").write_text("\n".join(lines), "utf-8")
    found = tagged(run, tmp_path / "long.txt", "-m", starter_model)
    assert [row["text"] for row in found] == lines
    assert [[row["text"][each["start"] : each["end"]] for each in row["senses"]] for row in found] == [
        ["マウス"] * count for count in (1, 17, 1)
    ]


def test_a_sheet_from_japanese_excel_gives_the_model_of_clean_json_lines(example, tmp_path):
    sheet = '文,単語,語義\r\n①髙橋さんが手を洗う。,手,体\r\n"困った。\nほかに手がない。",手,手段\r\n'
    (tmp_path / "sheet.csv").write_bytes(sheet.encode("cp932"))
    rows = [
        example("①髙橋さんが【手】を洗う。", "体", "手"),
        example("困った。\nほかに【手】がない。", "手段", "手"),
    ]
    models = spacy_wsd.train(tmp_path / "sheet.csv", tmp_path / "a"), spacy_wsd.train(rows, tmp_path / "b")
    assert len({model_to_bytes(model.without_sentences()) for model in models}) == 1


def test_labels_in_a_text_file_are_never_numbers(tmp_path):
    labels = ["01", "1", "1.1", "1.10"]
    rows = [
        f"手を{verb}。\t手\t{label}"
        for verb, label in zip(["洗う", "打つ", "貸す", "抜く"], labels, strict=True)
    ]
    (tmp_path / "table.txt").write_text("\n".join(["text\tlemma\tsense", *rows]), "utf-16")
    model = spacy_wsd.train(tmp_path / "table.txt", tmp_path / "model")
    assert [sense.id for sense in model.terms["手"].senses] == labels


@pytest.mark.parametrize("text", ["=1+1は手計算だ", "<script>手</script>"], ids=["formula", "script"])
def test_a_sentence_stays_text_in_every_output(run, nlp, starter_model, tmp_path, text):
    from openpyxl import load_workbook

    (tmp_path / "in.txt").write_text(text, "utf-8")
    for name in ("out.xlsx", "out.csv"):
        assert run("tag", tmp_path / "in.txt", "-m", starter_model, "-o", tmp_path / name).returncode == 0
    cells = [cell for row in load_workbook(tmp_path / "out.xlsx").active for cell in row]
    assert not any(cell.data_type == "f" for cell in cells)
    assert any(text[:4] in str(cell.value) for cell in cells)
    written = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert text[:4] in written
    assert not any(f"{start}=" in written for start in ("\n", ",", '\n"', ',"'))
    assert "<script>" not in spacy_wsd.render(nlp(text), jupyter=False)


def test_the_same_seed_twice(run, starter, starter_rows, tmp_path):
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, starter_rows("首"))))
    results = []
    for model in (tmp_path / "a", tmp_path / "b"):
        options = "--unlabelled", starter / "unlabelled.txt", "--seed", 7
        assert run("train", tmp_path / "rows.jsonl", "-o", model, *options).returncode == 0
        results.append(
            ((model / "model.zip").read_bytes(), tagged(run, tmp_path / "rows.jsonl", "-m", model))
        )
    assert results[0] == results[1]


def test_evaluate_says_how_many_test_sentences_the_model_has_seen(run, starter_model, starter_rows, tmp_path):
    unlabelled = {"text": "ラインのアカウントを乗っ取られたらしい。", "lemma": "ライン", "sense": "messaging"}
    new = {"text": "首が痛い朝だ。", "lemma": "首", "sense": "neck"}
    (tmp_path / "test.jsonl").write_text(
        "\n".join(map(json.dumps, [*starter_rows("首")[:2], unlabelled, new]))
    )
    printed = run("evaluate", tmp_path / "test.jsonl", "-m", starter_model).stdout
    assert "also in the training or unlabelled data: 3 (ライン 1, 首 2)" in printed


def test_a_threshold_keeps_a_sure_dictionary_sense_in_an_unusual_context(mentions):
    text = "朝の市場で魚を買う。海の底で眠る星の声を時計が数える。"
    sure = [mention for mention in mentions("dictionary", text, threshold=0.5) if mention.score >= 0.5]
    assert any(mention.novel for mention in sure)
    assert all(mention.id for mention in sure)
