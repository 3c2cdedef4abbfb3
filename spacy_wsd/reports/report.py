"""One self-contained HTML page about the senses in a text."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..cooccurrence.mentions import Batch
from ..cooccurrence.senses import SenseTable, SenseTally
from ..cooccurrence.settings import check_positive
from ..counting.groups import Grouping, Period
from ..counting.mentions import CountedMentions
from ..counting.tally import MentionTally, WordTally
from ..errors import InputError
from ..files import replacing
from ..formats.inputs import Source, check_output, paths_among, records_of, strings
from ..formats.lengths import followed
from ..model.core import Model
from ..model.folder import DICTIONARY, load_model
from ..parsing.chunks import analysable
from ..progress import SILENT, Monitor
from ..tagging.tagger import Tagger
from .gathering import Findings, by_interest
from .grading import Grades, Grading
from .page import Language, page_template
from .sections import Section, SectionMaker

TOP_WORDS = 20


def report(
    source: Source,
    output: str | Path,
    *,
    model: str | Path = DICTIONARY,
    column: str | None = None,
    words: Iterable[str] = (),
    top: int | None = None,
    by: Iterable[str] = (),
    period: Period = "month",
    threshold: float = 0.0,
    title: str | None = None,
    language: Language = "en",
    training_sentences: bool = False,
    monitor: Monitor = SILENT,
) -> dict[str, dict[str | None, int]]:
    """Tag ``source`` and write the page. Returns the count of each sense of the words on it.

    The page has ``words``, or else the ``top`` most frequent own terms and ambiguous words. ``by`` and
    ``period`` are those of `count`. It holds the model's own sentences only with ``training_sentences``.
    """
    check_positive(top=top)
    output, paths, template = Path(output).expanduser(), paths_among(source), page_template(language)
    check_output(output, paths)
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: a report's name must end in .html.")
    grouping, tagger = Grouping(strings(by), period, paths), Tagger(load_model(model), threshold=threshold)
    mentions, grading = CountedMentions(tagger, words), Grading(tagger, grouping.files)
    records = grouping.checked(records_of(source, labelled=None, column=column))
    with replacing(output) as scratch:
        scratch.touch()  # a folder that cannot be written to fails now, not after the parse
        batches = mentions.read(grading.graded(followed(records, source, monitor.progress, "Tagging")))
        tallies, found, table = _gather(batches, tagger.model, grouping)
        absent, names, graded = mentions.reader.check_found(tallies), mentions.names(), grading.terms
        shown = by_interest(tallies, found, names)[: top or len(mentions.reader.words) or TOP_WORDS]
        make = SectionMaker(tagger, table, training_sentences)
        sections = [
            make(word, names[word], tallies[word], found[word], _grades(names[word], tallies[word], graded))
            for word in monitor.progress(shown, "Drawing")
        ]
        page = template.render(
            title=title,
            inputs=[path.resolve().name for path in paths],
            model=Path(model).name or Path(model).resolve().name,
            threshold=threshold,
            by=grouping.by,
            mentions=mentions,
            n_words=len(tallies),
            absent=absent,
            graded=list(graded.values()),
            sections=sections,
            credited=_credited(sections, tagger.model),
        )
        scratch.write_text(analysable(page), encoding="utf-8")
    return {section.name: dict(section.tally.counts.most_common()) for section in sections}


def _gather(
    batches: Iterable[Batch], model: Model, grouping: Grouping
) -> tuple[dict[str, WordTally], dict[str, Findings], SenseTable]:
    found: dict[str, Findings] = defaultdict(lambda: Findings(grouping.files))
    tally, collocates = MentionTally(model), SenseTally()
    for batch in batches:
        collocates.add(batch.word_links(), batch.uses())
        for mention in batch.mentions:
            tally.add(mention, grouping(mention.record))
            found[mention.word].add(mention, batch.relations)
    return tally.words, found, SenseTable(collocates)


def _grades(name: str, tally: WordTally, graded: dict[str, Grades]) -> Grades | None:
    """Labelled rows may name a word as it is written, or by a headword."""
    headwords = (description.answer.lemma for description in tally.descriptions.values())
    return next((graded[term] for term in (name, *headwords) if term in graded), None)


def _credited(sections: Iterable[Section], model: Model) -> set[str]:
    """The inventories whose glosses the page shows."""
    senses = (sense or "" for section in sections for sense in section.legends)
    credited = {"jmdict" for sense in senses if sense.startswith("jmdict:")}
    return credited | ({model.inventory.kind} if model.inventory else set())
