"""What is counted, and the defaults of results. Light, so that the command line can show them."""

from collections.abc import Collection
from dataclasses import dataclass

from ..errors import InputError

TOP = 20
SENSE_TOP = 8
RANKING = "log-likelihood"
WEIGHTING = "ppmi-discounted"
SIMILARITY = "cosine"
VECTOR_MIN_COUNT = 5
KANJI_WEIGHT = 0.5
NETWORK_WORDS = 150
NETWORK_EDGES = 80
NETWORK_MEASURE = "jaccard"
# Lemmas and normalised forms that would be the hubs of every network, whatever the texts are about.
LIGHT_WORDS = (
    *("する", "為る", "いる", "居る", "ある", "有る", "なる", "成る", "いう", "言う", "できる", "出来る"),
    *("ない", "無い", "こと", "事", "もの", "ため", "為", "よる", "因る", "おく", "つく", "しまう", "仕舞う"),
    *("くる", "いく", "みる", "やる", "遣る", "おる", "そう", "どう", "こう"),
)

CONTEXTS = ("document", "sentence", "window", "dependency")
FORMS = ("lemma", "norm", "surface")
PARTS_OF_SPEECH = {
    "noun": "名詞",
    "pronoun": "代名詞",
    "verb": "動詞",
    "adjective": "形容詞",
    "adjectival-noun": "形状詞",
    "adverb": "副詞",
    "adnominal": "連体詞",
    "conjunction": "接続詞",
    "interjection": "感動詞",
    "particle": "助詞",
    "auxiliary": "助動詞",
    "prefix": "接頭辞",
    "suffix": "接尾辞",
    "symbol": "記号",
    "punctuation": "補助記号",
}
_POS_NAMES = {
    "content": ["名詞-普通名詞", "名詞-固有名詞", "動詞", "形容詞", "形状詞-一般", "形状詞-タリ", "副詞"],
    "all": list(PARTS_OF_SPEECH.values()),
    **{name: [tag] for name, tag in PARTS_OF_SPEECH.items()},
}


def check_choice(kind: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise InputError(f"Unknown {kind} {name!r}. Choose from: {', '.join(choices)}.")


def check_positive(**options: int | None) -> None:
    for name, value in options.items():
        if value is not None and value < 1:
            raise InputError(f"{name} must be 1 or more, not {value}.")


@dataclass(frozen=True, kw_only=True)
class CountSettings:
    """The options of counting. ``form`` and ``pos`` apply to texts and Docs, not to token lists."""

    context: str = "window"
    window: int = 4
    """The greatest distance between two positions. Words that are filtered out keep their positions."""
    form: str = "lemma"
    pos: Collection[str] = ("content",)
    """``content``, ``all``, English names, or the starts of Sudachi's tags, such as ``名詞-固有名詞``."""
    stop_words: Collection[str] = ()
    min_count: int | None = None
    """Rarer words are left out of results. They are still counted, so that merging stays exact."""

    def __post_init__(self) -> None:
        check_choice("context", self.context, CONTEXTS)
        check_choice("word form", self.form, FORMS)
        check_positive(window=self.window, min_count=self.min_count)
        tags = {tag for name in _strings(self.pos) for tag in _POS_NAMES.get(name, [name])}
        for tag in tags:
            check_choice("part of speech", tag.split("-")[0], [*_POS_NAMES, *PARTS_OF_SPEECH.values()])
        object.__setattr__(self, "pos", tuple(sorted(tags)))
        object.__setattr__(self, "stop_words", tuple(sorted(set(_strings(self.stop_words)))))

    @property
    def by_unit(self) -> bool:
        """Whether a pair counts once for each sentence or document, rather than for each two positions."""
        return self.context in ("document", "sentence")

    def check_mergeable(self, other: CountSettings) -> None:
        ignored = {"min_count"} if self.context == "window" else {"min_count", "window"}
        for name, ours in vars(self).items():
            if name not in ignored and ours != getattr(other, name):
                raise InputError(
                    f"These counts differ in {name} ({ours} and {getattr(other, name)}), so they cannot "
                    "be merged. Count them again with the same options."
                )


def _strings(value: str | Collection[str]) -> Collection[str]:
    return [value] if isinstance(value, str) else value
