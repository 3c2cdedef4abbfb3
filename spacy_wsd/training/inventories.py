"""Making a model from an inventory of senses: WordNet, a JMdict file or a user's table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..features.views import DEFAULT_ENCODER
from ..finding.terms import forms_of_name
from ..formats.inputs import input_files
from ..formats.labels import check_labelled
from ..formats.streams import open_bytes
from ..inventory.compiled import Inventory, InventoryKind
from ..inventory.cues import describing
from ..inventory.derived_cues import with_derived_cues
from ..inventory.download import JMDICT_URL, download
from ..inventory.editions import with_keys
from ..inventory.entries import Entry, Form, Sense
from ..inventory.jmdict_xml import read_jmdict
from ..inventory.packing import compile_inventory
from ..inventory.table import TableSense, read_sense_table
from ..inventory.wordnet import Synset, read_wordnet
from ..model.core import Model
from ..model.folder import check_destination, save_model
from ..model.knowledge import bundled_jmdict, bundled_knowledge
from ..model.settings import Settings
from ..model.term import Term, TermSense
from ..parsing.sudachi import normalised
from ..progress import SILENT, Monitor
from .changes import add_examples
from .descriptions import cue_words
from .placement import locate
from .table_cues import table_cues

_HEAD_BYTES = 4096
_SYNSET = re.compile(rb"^ *\d{8}-[nvasr] *\t", re.MULTILINE)


def create_dictionary(
    inventory: str | Path,
    output: str | Path,
    *,
    encoder: bool = False,
    overwrite: bool = False,
    monitor: Monitor = SILENT,
) -> Model:
    """Save, in the folder ``output``, a model that tags the words of the file ``inventory``.

    That is Japanese WordNet's tab file, JMdict's XML, or a table with a row for each sense.
    """
    path = Path(inventory).expanduser()
    kind = _kind_of(path)
    check_destination(Path(output).expanduser(), overwrite=overwrite)
    settings = Settings(encoder=DEFAULT_ENCODER if encoder else None)
    if kind == "jmdict":
        model = Model(settings=settings, inventory=_jmdict(path, monitor))
    elif kind == "wordnet":
        model = Model(settings=settings, inventory=_wordnet(read_wordnet(path), monitor))
    else:
        model = _table_model(read_sense_table(path), settings, monitor)
    save_model(model, output, overwrite=overwrite)
    return model


def update_dictionary(
    output: str | Path,
    *,
    url: str = JMDICT_URL,
    encoder: bool = False,
    overwrite: bool = False,
    monitor: Monitor = SILENT,
) -> Model:
    """Download the current JMdict, and save in the folder ``output`` a model that tags its words."""
    check_destination(Path(output).expanduser(), overwrite=overwrite)
    with TemporaryDirectory() as folder:
        download(url, path := Path(folder) / "JMdict_e.gz")
        try:
            inventory = _jmdict(path, monitor)
        except InputError as error:
            raise InputError(str(error).replace(str(path), url)) from error
    model = Model(settings=Settings(encoder=DEFAULT_ENCODER if encoder else None), inventory=inventory)
    save_model(model, output, overwrite=overwrite)
    return model


def _kind_of(path: Path) -> InventoryKind:
    """By its content, since JMdict is published without a suffix."""
    if path.is_dir() or not input_files(path)[0].is_file():
        raise InputError(f"{path} is not a file. Name WordNet's tab file, JMdict's XML or a table of senses.")
    with open_bytes(path) as stream:
        # Without byte order marks, and with the ASCII of UTF-16 as single bytes.
        head = stream.read(_HEAD_BYTES).translate(None, b"\0\xef\xbb\xbf\xfe\xff").lstrip()
    if head.startswith(b"SQLite"):
        raise InputError(f"{path}: a database cannot be read. For WordNet, use wn-data-jpn.tab.")
    if head.startswith((b"<?xml", b"<!", b"<JMdict")):
        return "jmdict"
    return "wordnet" if (head.startswith(b"#") and _SYNSET.search(head)) or _SYNSET.match(head) else "table"


def _jmdict(path: Path, monitor: Monitor) -> Inventory:
    if not (entries := list(monitor.progress(read_jmdict(path), "Reading"))):
        raise InputError(f"{path}: found no entry with an English gloss. Use JMdict or JMdict_e.")
    known = with_keys(with_derived_cues(entries, normalised), bundled_jmdict(), bundled_knowledge().lexicon)
    return compile_inventory("jmdict", monitor.progress(known, "Matching"))


def _wordnet(synsets: Sequence[Synset], monitor: Monitor) -> Inventory:
    senses: dict[str, list[Sense]] = defaultdict(list)
    for synset in monitor.progress(synsets, "Reading"):
        cues = cue_words([synset.definition, *synset.examples])
        cues += dict.fromkeys(map(normalised, synset.words))
        sense = Sense(
            synset.id,
            synset.english or synset.definition or None,
            synset.definition or None,
            (synset.part,),
            cues=describing(cues),
            examples=len(synset.examples),
        )
        for word in synset.words:
            senses[word].append(sense)
    entries = (Entry((Form(word),), (), tuple(own)) for word, own in senses.items())
    return compile_inventory("wordnet", entries)


def _table_model(senses: Sequence[TableSense], settings: Settings, monitor: Monitor) -> Model:
    """Its words are the user's own terms, which are found even as names and win over a dictionary."""
    by_word: dict[str, list[TableSense]] = defaultdict(list)
    for own in senses:
        by_word[own.word].append(own)
    entries = [
        Entry(
            (Form(own.word),),
            (Form(own.reading),) if own.reading else (),
            (Sense(own.id, own.gloss or None, own.paraphrase or None, cues=cues),),
        )
        for listed in by_word.values()
        for own, cues in zip(listed, table_cues(listed), strict=True)
    ]
    terms = {
        word: Term(
            tuple(
                TermSense(own.id, own.gloss or None, own.paraphrase or None, 1 / len(listed))
                for own in listed
            ),
            dict.fromkeys(sorted(forms_of_name(word)), 0),
        )
        for word, listed in by_word.items()
    }
    model = Model(settings=settings, terms=terms, inventory=compile_inventory("table", entries))
    examples = check_labelled(locate((record for own in senses for record in own.examples), model))
    return add_examples(model, examples, monitor=monitor)
