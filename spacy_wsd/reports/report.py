"""One self-contained HTML page about the senses in a text."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..cooccurrence.mentions import Batch, MentionReader
from ..cooccurrence.senses import SenseTable, SenseTally
from ..cooccurrence.settings import check_positive
from ..errors import InputError
from ..files import replacing
from ..formats.inputs import Source, check_output, paths_among, records_of
from ..formats.lengths import followed
from ..model.folder import DICTIONARY, load_model
from ..parsing.chunks import analysable
from ..progress import SILENT, Monitor
from ..tagging.tagger import Tagger
from .gathering import Findings, by_interest, with_gold_placed
from .page import render_page
from .sections import make_section

TOP_WORDS = 20


def report(
    source: Source,
    output: str | Path,
    *,
    model: str | Path = DICTIONARY,
    column: str | None = None,
    words: Iterable[str] = (),
    top: int | None = None,
    threshold: float = 0.0,
    title: str | None = None,
    monitor: Monitor = SILENT,
) -> dict[str, dict[str | None, int]]:
    """Tag ``source`` and write the page. Returns the count of each sense of the words on it.

    The page has ``words``, or else the ``top`` most frequent own terms and ambiguous words.
    """
    check_positive(top=top)
    output, paths = Path(output).expanduser(), paths_among(source)
    check_output(output, paths)
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: a report's name must end in .html.")
    tagger = Tagger(load_model(model), threshold=threshold)
    reader = MentionReader(tagger, words)
    records = with_gold_placed(records_of(source, labelled=None, column=column), tagger.model)
    with replacing(output) as scratch:
        scratch.touch()  # a folder that cannot be written to fails now, not after the parse
        found, table = _gather(reader.read(followed(records, source, monitor.progress, "Tagging")))
        absent = reader.check_found(found)
        shown = by_interest(found, are_chosen=bool(reader.words))[: top or len(reader.words) or TOP_WORDS]
        page = render_page(
            title=title or "Word senses",
            inputs=[path.resolve().name for path in paths],
            model=Path(model).name or Path(model).resolve().name,
            threshold=threshold,
            reader=reader,
            found=found,
            absent=absent,
            sections=[
                make_section(word, found[word], table, tagger) for word in monitor.progress(shown, "Drawing")
            ],
        )
        scratch.write_text(analysable(page), encoding="utf-8")
    return {word: dict(found[word].counts.most_common()) for word in shown}


def _gather(batches: Iterable[Batch]) -> tuple[dict[str, Findings], SenseTable]:
    found: dict[str, Findings] = defaultdict(Findings)
    tally = SenseTally()
    for batch in batches:
        tally.add(batch.word_links(), batch.uses())
        for mention in batch.mentions:
            found[mention.word].add(mention)
    return dict(found), SenseTable(tally)
