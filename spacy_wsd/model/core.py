"""A model: the predictor that tagging uses, and the example graphs from which it is fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..errors import ModelError, damaged
from ..features.dense import WordVectors
from ..features.views import Views
from ..finding.terms import TermFinder
from ..inventory.compiled import Inventory
from ..learners.graph import ExampleGraph, load_graphs
from ..parsing.ginza import parser_versions
from .settings import Settings
from .term import Term


@dataclass(frozen=True, kw_only=True)
class Model:
    """It never changes: training and editing give a new one."""

    settings: Settings = field(default_factory=Settings)
    terms: Mapping[str, Term] = field(default_factory=dict)
    store: bytes | None = field(default=b"", repr=False)
    """The example graphs, serialised, since tagging never reads them. None if they were left out."""
    inventory: Inventory | None = None
    """With one, every content word is tagged."""
    thesaurus: Mapping[str, Sequence[str]] | None = None
    vectors: WordVectors | None = None
    versions: Mapping[str, str] = field(default_factory=parser_versions)

    @cached_property
    def graphs(self) -> dict[str, ExampleGraph]:
        if self.store is None:
            raise ModelError(
                "This model was exported without its sentences. Use the model that it came from."
            )
        try:
            graphs = load_graphs(self.store)
            if strays := graphs.keys() - self.terms.keys():
                raise ValueError(f"{min(strays)} is not one of its terms")
        except ValueError as error:
            raise damaged("The model's store of examples", error) from error
        return graphs

    @cached_property
    def finder(self) -> TermFinder:
        """Of the user's own terms."""
        return TermFinder({name: term.forms for name, term in self.terms.items() if term.is_own})

    @property
    def is_table(self) -> bool:
        """Whether its inventory is a user's table, whose words are all own terms."""
        return self.inventory is not None and self.inventory.kind == "table"

    @property
    def views(self) -> Views:
        """Of its terms. In a dictionary, the encoder serves the shared ranker instead."""
        is_jmdict = self.inventory is not None and self.inventory.kind == "jmdict"
        return Views(
            self.settings.rich, None if is_jmdict else self.settings.encoder, self.thesaurus, self.vectors
        )

    def without_sentences(self) -> Model:
        return replace(self, store=None)
