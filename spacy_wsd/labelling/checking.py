"""A random sheet of a model's answers, for a person to check."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappush, heappushpop
from pathlib import Path
from random import Random

from ..cooccurrence.mentions import WordMention
from ..counting.checked import labelled_places, mention_example
from ..counting.mentions import CountedMentions
from ..errors import InputError
from ..formats.choices import choice
from ..formats.inputs import Source, records_of
from ..formats.lengths import followed
from ..formats.worksheet import WorksheetLine, write_worksheet
from ..model.core import Model
from ..model.folder import DICTIONARY, load_model
from ..progress import SILENT, Monitor
from ..records import Record
from ..tagging.tagger import Tagger
from .choices import dictionary_choices, term_choices
from .sheets import check_rows, check_sheet

CHECKED_ROWS = 50


def check(
    source: Source,
    output: str | Path,
    *,
    model: str | Path = DICTIONARY,
    column: str | None = None,
    words: Iterable[str] = (),
    rows: int = CHECKED_ROWS,
    seed: int = 0,
    overwrite: bool = False,
    monitor: Monitor = SILENT,
) -> list[Record]:
    """Write a simple random sample of each term's mentions. `count` takes the filled sheet as ``checked``.

    Sentences that were labelled for training are not drawn.
    """
    path = check_sheet(output, overwrite, source)
    check_rows(rows)
    loaded = load_model(model)
    mentions = CountedMentions(Tagger(loaded), words)
    if not (mentions.reader.words or any(term.is_own for term in loaded.terms.values())):
        raise InputError(f"{model} has no terms of your own. Name the words to check with --word.")
    known, random = labelled_places(loaded), Random(seed)
    drawn: dict[str, list[tuple[float, WordMention]]] = defaultdict(list)
    records = records_of(source, labelled=False, column=column)
    for batch in mentions.read(followed(records, source, monitor.progress, "Tagging")):
        for mention in batch.mentions:
            if (mention.answer.own or mentions.reader.words) and mention_example(mention).place not in known:
                heap = drawn[mention.word]
                (heappush if len(heap) < rows else heappushpop)(heap, (random.random(), mention))
    if not drawn:
        raise InputError(
            "The input has no mention of the terms, but for sentences that are already labelled."
        )
    lines = [_line(mention, loaded) for word in sorted(drawn) for _, mention in sorted(drawn[word])]
    write_worksheet(path, lines)
    return [line.record for line in lines]


def _line(mention: WordMention, model: Model) -> WorksheetLine:
    answer, example = mention.answer, mention_example(mention)
    guess = answer.sense or ""
    if answer.own:
        choices = term_choices(answer.lemma, model.terms[answer.lemma])
    elif guess.startswith("jmdict:"):  # it may be that of an expression which holds the word
        choices = {guess: choice(guess, answer.gloss or "")} | dictionary_choices(mention.word)
    else:
        choices = {sense: sense for sense, _ in answer.scores}
    record = Record(example.text, example.start, example.end, mention.word, origin=example.origin)
    return WorksheetLine(record, choices, guess, answer.score)
