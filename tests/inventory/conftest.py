import pytest

WORDNET = """\
# Japanese Wordnet\tjpn\t-\twordnet
00000001-n\teng:def\t0\tone who drives
00000001-n\tjpn:def\t0\t自動車やバスを運転する人
00000001-n\tjpn:lemma\tドライバー
00000001-n\tjpn:lemma\t運転手
00000002-n\tjpn:def\t0\t先の細いもの
00000002-n\tjpn:exe\t0\t工具でねじやボルトを締める
00000002-n\tjpn:lemma\tドライバー
00000003-n\tjpn:def\t0\t知識を身につけること
00000003-n\tjpn:lemma\t勉強
00000004-v\tjpn:def\t0\t知識を身につける
00000004-v\tjpn:lemma\t勉強+する
00000005-n\tjpn:def\t0\t薄い計算機
00000005-n\tjpn:lemma\t携帯計算機
00000005-n\tjpn:lemma\t小型計算機
00000006-v\tjpn:def\t0\t上から覆う
00000006-v\tjpn:lemma\tかぶせる
00000006-v\tjpn:lemma\t被せる
00000007-n\teng:def\t0\twithout a Japanese word
"""
DTD = """\
<!DOCTYPE JMdict [
<!ENTITY n "noun (common) (futsuumeishi)">
<!ENTITY uk "word usually written using kana alone">
]>
<!-- JMdict created: 2030-01-02 -->
"""
TABLE = """\
単語,読み,語義ID,意味,例文
マウス,まうす,1,パソコンの画面を操作する入力装置,
マウス,まうす,2,実験に使う小さな動物,
ブランチ,,1,ソースコードの履歴の分岐,この【ブランチ】をマージして別のブランチを作る。
ブランチ,,2,朝食を兼ねた昼の食事,日曜はカフェでブランチを食べた。
富士,,server,社内のサーバー,
夜間バッチ,,job,毎晩動く処理,
落とす,,dl,ダウンロードする,
"""


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    def write(name, content):
        path = tmp_path_factory.mktemp("inventory") / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def wordnet_text():
    return WORDNET


@pytest.fixture(scope="session")
def table_text():
    return TABLE


@pytest.fixture(scope="session")
def jmdict_text():
    def jmdict_text(*entries, dtd=DTD):
        """Each entry is its number, its reading and its senses' XML."""
        body = "".join(
            f"<entry><ent_seq>{number}</ent_seq><r_ele><reb>{reading}</reb></r_ele>{senses}</entry>\n"
            for number, reading, senses in entries
        )
        return f"{dtd}<JMdict>\n{body}</JMdict>\n"

    return jmdict_text
