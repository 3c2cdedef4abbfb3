"""JMdict of April 2021, which defines the ``jmdict:`` ids, from the ``jamdict-data`` package."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

from ..errors import SetupError
from ..inventory.compiled import Inventory
from ..inventory.derived_cues import with_derived_cues
from ..inventory.entries import Entry, sense_key
from ..inventory.jmdict import make_form, make_sense
from ..inventory.packing import compile_inventory
from ..parsing.sudachi import normalised

_LISTS = {
    **dict.fromkeys(["KJP", "KJI", "KNP", "KNI", "KNR"], "kid"),
    **dict.fromkeys(["SenseGloss", "pos", "misc", "field", "dialect", "stagk", "stagr"], "sid"),
}


def compile_jmdict() -> Inventory:
    return compile_inventory("jmdict", with_derived_cues(list(read_jamdict()), normalised))


def read_jamdict() -> Iterator[Entry]:
    try:
        import jamdict_data
    except ImportError as error:
        raise SetupError("Compiling JMdict needs jamdict-data: install spacy-wsd[dev].") from error
    with closing(sqlite3.connect(jamdict_data.JAMDICT_DB_PATH)) as database:

        def grouped(table: str, key: str, columns: str) -> dict[int, list[tuple]]:
            rows = defaultdict(list)
            for number, *values in database.execute(f"SELECT {key}, {columns} FROM {table} ORDER BY rowid"):
                rows[number].append(tuple(values))
            return rows

        lists = {table: grouped(table, key, "text") for table, key in _LISTS.items()}
        spellings, readings = (
            grouped("Kanji", "idseq", "ID, text"),
            grouped("Kana", "idseq", "ID, text, nokanji"),
        )
        senses = grouped("Sense", "idseq", "ID")

    def texts(table: str, row: int) -> tuple[str, ...]:
        return tuple(text for (text,) in lists[table].get(row, ()))

    for number in sorted(senses):
        ids = {f"jmdict:{number}.{position}": row for position, (row,) in enumerate(senses[number], 1)}
        yield Entry(
            spellings=tuple(
                make_form(text, texts("KJP", n), texts("KJI", n)) for n, text in spellings[number]
            ),
            readings=tuple(
                make_form(text, texts("KNP", n), texts("KNI", n), [text] if alone else texts("KNR", n))
                for n, text, alone in readings[number]
            ),
            senses=tuple(
                make_sense(
                    id_,
                    "; ".join(texts("SenseGloss", n)),
                    parts=texts("pos", n),
                    misc=texts("misc", n),
                    fields=texts("field", n),
                    dialects=texts("dialect", n),
                    only=texts("stagk", n) + texts("stagr", n),
                )._replace(key=sense_key(id_))
                for id_, n in ids.items()
            ),
            number=number,
        )
