"""Readers for ``spacy train`` configs, for every format that the commands take."""

from collections.abc import Callable, Iterator

from spacy.language import Language
from spacy.training import Example

from ..formats.docbin import docs_from_records
from ..formats.inputs import read_records
from ..records import Record


def make_corpus(path: str, column: str | None = None) -> Callable[[Language], Iterator[Example]]:
    def read(nlp: Language) -> Iterator[Example]:
        bare = Language(nlp.vocab, create_tokenizer=lambda _: nlp.tokenizer)
        for reference in docs_from_records(read_records(path, labelled=True, column=column), bare):
            yield Example(nlp.make_doc(reference.text), reference)

    return read


def make_unlabelled(path: str | None, column: str | None = None) -> Callable[[], Iterator[Record]]:
    return lambda: read_records(path or [], labelled=False, column=column)
