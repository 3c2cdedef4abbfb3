"""What a worker does with a batch of records, on this machine or another."""

import gzip
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..errors import WsdError
from ..features.encoder import shared_encoder
from ..formats.jsonl import tagged_line
from ..formats.tagged import Pair
from ..model.archive import model_from_bytes, model_to_bytes
from ..model.folder import load_model, model_checksums
from ..parsing.ginza import parse, parser_versions
from ..records import Answer, Record
from ..tagging.records import tag_records
from ..tagging.tagger import Tagger
from .journal import Piece

Encoding = Callable[[Sequence[Pair]], bytes]


def as_lines(pairs: Sequence[Pair]) -> bytes:
    return "".join([tagged_line(*pair) for pair in pairs]).encode()


def as_gzipped_lines(pairs: Sequence[Pair]) -> bytes:
    """Gzip files can be joined end to end."""
    return gzip.compress(as_lines(pairs), 3, mtime=0)


def as_answers(pairs: Sequence[Pair]) -> bytes:
    """For the journal of an output that cannot be written a batch at a time."""
    return json.dumps([[answer._asdict() for answer in own] for _, own in pairs], ensure_ascii=False).encode()


def answers_of(data: bytes) -> list[list[Answer]]:
    return [list(map(Answer.from_values, answers)) for answers in json.loads(data)]


class TaggingJob:
    def __init__(self, models: Sequence[str | Path], threshold: float, encode: Encoding | None) -> None:
        """Without ``encode``, a piece has its answers only as objects."""
        self._taggers = [Tagger(load_model(name), threshold=threshold) for name in models]
        self._encode = encode
        stored = [*map(model_checksums, models), *(tagger.model.settings for tagger in self._taggers)]
        made_with = [*stored, threshold, version("spacy-wsd"), parser_versions()]
        self._settings = repr([*made_with, encode and encode.__name__])
        self._warm_up()

    def __call__(self, records: Sequence[Record]) -> Piece:
        pairs = self._tagged(records)
        data = self._encode(pairs) if self._encode else b""
        answers = [list(own) for _, own in pairs] if self._encode in (None, as_answers) else None
        return Piece(data, [record.error for record, _ in pairs], answers)

    @property
    def own_forms(self) -> dict[str, list[str]]:
        """How each of the user's terms is written."""
        terms = (each for tagger in self._taggers for each in tagger.model.terms.items())
        return {name: list(term.forms) for name, term in terms if term.is_own}

    @property
    def parses_every_text(self) -> bool:
        """False for models of own terms alone, which parse only the texts that may hold a term."""
        return any(tagger.dictionary for tagger in self._taggers)

    def key(self, records: Sequence[Record]) -> str:
        """The same only if the result would be."""
        return blake2b(
            (self._settings + repr(records)).encode(errors="backslashreplace"), digest_size=16
        ).hexdigest()

    def __getstate__(self) -> dict[str, Any]:
        """A model travels in its stored form, so that a worker needs no file."""
        stored = [(model_to_bytes(t.model.without_sentences()), t.threshold) for t in self._taggers]
        return {**vars(self), "_taggers": stored}

    def __setstate__(self, state: dict[str, Any]) -> None:
        taggers = [Tagger(model_from_bytes(data), threshold=least) for data, least in state["_taggers"]]
        vars(self).update(state, _taggers=taggers)
        self._warm_up()

    def _warm_up(self) -> None:
        """Load what forked workers can share, and the libraries whose threads are to be limited."""
        list(parse(["。"]))
        for tagger in self._taggers:
            if tagger.model.settings.encoder:
                shared_encoder(tagger.model.settings.encoder)

    def _tagged(self, records: Sequence[Record]) -> list[Pair]:
        try:
            return list(tag_records(self._taggers, records))
        except WsdError, OSError:
            raise
        except Exception as error:  # one text must not end a run of hours
            if len(records) == 1:
                return [(replace(records[0], error=f"could not be tagged ({error!r})"), [])]
        half = len(records) // 2
        return self._tagged(records[:half]) + self._tagged(records[half:])
