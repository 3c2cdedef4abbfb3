"""The ``wsd`` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..errors import InputError, ModelError
from ..formats.labels import check_labelled
from ..model.archive import model_from_bytes, model_to_bytes
from ..model.core import Model
from ..model.folder import load_model, save_model
from ..model.settings import Settings
from ..parsing.piecewise import pieces, text_cuts
from ..records import Answer, Record
from ..tagging.overlaps import merge
from ..tagging.passages import Passage, tag_passages
from ..tagging.tagger import Tagger, check_threshold
from .extensions import read_answers, write_answers, write_span_group


class WordSenses(Pipe):
    """Sets the sense attributes of a Doc, its spans and its tokens.

    With ``spans_key`` it also fills that span group. It changes nothing else.
    It is saved without its example sentences, unless ``keep_examples`` is set.
    """

    def __init__(
        self,
        name: str = "wsd",
        *,
        pretrained: str = "dictionary",
        threshold: float = 0.0,
        spans_key: str | None = None,
        keep_examples: bool = False,
        nlp: Language | None = None,
    ) -> None:
        check_threshold(threshold)
        self.name = name
        self.pretrained = pretrained
        self.threshold = threshold
        self.spans_key = spans_key
        self.keep_examples = keep_examples
        self._nlp = nlp  # parses a text again if the spelling step changes it
        self._model: Model | None = None
        self._tagger: Tagger | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return WordSenses, (), {**vars(self), "_tagger": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)

    @property
    def tagger(self) -> Tagger:
        """``pretrained`` is read only now, so that a saved pipeline loads after that folder has gone."""
        self._model = self._model or load_model(self.pretrained)
        if (
            not self._tagger
            or self._tagger.model is not self._model
            or self._tagger.threshold != self.threshold
        ):
            self._tagger = Tagger(self._model, threshold=self.threshold)
        return self._tagger

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[list[Answer]]:
        answers: list[list[Answer]] = [[] for _ in docs]
        passages = (
            Passage(n, doc[first].idx, part.text, doc=part)
            for n, doc in enumerate(docs)
            if len(doc)
            for first, part in pieces(doc, text_cuts(doc))
        )
        for tokens, tagged in tag_passages([self.tagger], passages, self._nlp):
            _ = tokens.tensor  # without tok2vec the parse is nonsense, even for a method that needs no tensor
            for each in tagged:
                answers[each.passage.source] += [answer.shifted(each.passage.offset) for answer in each.found]
        return answers

    def set_annotations(self, docs: Sequence[Doc], answers: Sequence[Sequence[Answer]]) -> None:
        for doc, own in zip(docs, answers, strict=True):
            write_answers(doc, merge(read_answers(doc), own))
            if self.spans_key:
                write_span_group(doc, self.spans_key)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        unlabelled: Callable[[], Iterable[Record]] | None = None,
        settings: dict[str, Any] | None = None,
    ) -> None:
        """Train. Every method needs all of a term's examples at once, so there is no ``update``."""
        from ..formats.docbin import gold_records
        from ..training.changes import add_examples
        from ..training.placement import locate

        references = enumerate((example.reference for example in get_examples()), 1)
        gold = [record for n, doc in references for record in gold_records(doc, origin=f"document {n}")]
        if not gold:
            raise InputError(
                'The training data has no gold in doc.spans["senses"]. Make it with `spacy-wsd convert`, '
                "and read it with max_length = 0 and gold_preproc = false."
            )
        empty = Model(settings=Settings(**settings or {}))
        self._model = add_examples(
            empty, check_labelled(locate(gold, empty)), unlabelled() if unlabelled else ()
        )

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        from .scorer import score_senses

        return score_senses(self.tagger, examples)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return model_to_bytes(self._to_save(self.keep_examples))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> WordSenses:
        self._model = model_from_bytes(data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save an ordinary model folder. One that already holds these examples keeps them."""
        from ..training.sharing import forget_model_path

        folder = Path(path).expanduser()
        save_model(self._to_save(self.keep_examples or self._examples_are_in(folder)), folder, overwrite=True)
        forget_model_path(folder)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> WordSenses:
        self._model = load_model(Path(path))
        return self

    def _to_save(self, with_examples: bool) -> Model:
        return self.tagger.model if with_examples else self.tagger.model.without_sentences()

    def _examples_are_in(self, folder: Path) -> bool:
        with suppress(ModelError):
            return load_model(folder).store == self.tagger.model.store
        return False
