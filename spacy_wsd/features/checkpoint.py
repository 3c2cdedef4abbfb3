"""The files of an encoder, in a folder or on huggingface.co."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

from .views import DEFAULT_ENCODER

# The bundled model was trained on this revision.
_REVISIONS = {DEFAULT_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"}
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
_TOKENIZERS = ("tokenizer.json", "tokenizer_config.json")
_DEPTH = 2 / 3  # later layers tell senses apart no better


def used_layers(count: int) -> int:
    """How many of an encoder's layers are run."""
    return max(1, round(count * _DEPTH))


class Checkpoint:
    """``name`` is a folder or a model on the hub. What has been downloaded is used without asking the hub."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.revision = _REVISIONS.get(name)
        self._is_folder = Path(name).is_absolute() or Path(name).is_dir()

    def file(self, name: str) -> Path | None:
        """None if the encoder has no such file."""
        if self._is_folder or try_to_load_from_cache(self.name, name, revision=self.revision) is not None:
            return self._local(name)
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except LocalEntryNotFoundError:  # the hub cannot be reached
            raise
        except EntryNotFoundError:
            return None

    def cached_folder(self) -> Path | None:
        """Where the encoder is on this machine, if its weights and its tokenizer are there."""
        weights = next(filter(None, map(self._local, _WEIGHTS)), None)
        return weights.parent if weights and any(map(self._local, _TOKENIZERS)) else None

    def _local(self, name: str) -> Path | None:
        if self._is_folder:
            return path if (path := Path(self.name, name)).is_file() else None
        cached = try_to_load_from_cache(self.name, name, revision=self.revision)
        return Path(cached) if isinstance(cached, str) else None
