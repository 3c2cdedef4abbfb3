"""How a model is trained."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..features.views import DEFAULT_ENCODER
from ..learners import DEFAULT_METHOD, get_method
from ..learners.measures import get_measure

_CHOICES = {"views": (None, "paper", "rich"), "select": ("all", "random", "closest")}


def _encoder_name(given: str | Path | bool | None) -> str | None:
    """A folder is named in full, so that the model works from any other."""
    if not given or given is True:
        return DEFAULT_ENCODER if given else None
    folder = Path(given).expanduser()
    return str(folder.absolute() if folder.is_dir() else given)


@dataclass(frozen=True, kw_only=True)
class Settings:
    method: str = DEFAULT_METHOD
    seed: int = 0
    views: str | None = None
    """``paper`` or ``rich``. By default the method's own, or ``rich`` with an encoder."""
    encoder: str | None = None
    """The name or folder of a transformer encoder. True stands for the default one."""
    measure: str = "jaccard"
    edge_threshold: float = 0.9
    """The paper's graph joins examples whose ``measure`` is at least this."""
    max_unlabelled: int = 2000
    """How many unlabelled examples of a term are stored: a fair sample, if there are more."""
    select: str = "all"
    """The learner gets ``all`` stored unlabelled examples, or ``keep`` ``random`` or ``closest`` ones."""
    keep: int = 500

    def __post_init__(self) -> None:
        object.__setattr__(self, "encoder", _encoder_name(self.encoder))
        get_method(self.method)
        get_measure(self.measure)
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                listed = ", ".join(filter(None, choices))
                raise InputError(f"Unknown {name} {getattr(self, name)!r}. Choose from: {listed}.")
        for name in ("seed", "max_unlabelled", "keep"):
            if not isinstance(value := getattr(self, name), int) or not 0 <= value < 2**32:
                raise InputError(f"{name} must be a whole number from 0 to 2^32, not {value!r}.")
        if not 0 < self.edge_threshold <= 1:
            raise InputError(f"The edge threshold must be above 0 and at most 1, not {self.edge_threshold}.")
        if self.encoder and self.views == "paper":
            raise InputError(
                "The encoder is one of the rich views. Leave out the encoder, or the paper's views."
            )

    @property
    def rich(self) -> bool:
        return bool(self.encoder) or (self.views or get_method(self.method).views) == "rich"
