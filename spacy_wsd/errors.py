"""The errors that a user can fix. The command line prints them without a traceback."""


class WsdError(Exception):
    """Base class. The message says what was found and what to do."""


class InputError(WsdError, ValueError):
    """A file, record or option cannot be used."""


class ModelError(WsdError):
    """A model is missing, damaged, in use or from a newer release."""


class SetupError(WsdError):
    """The pipeline or the installation lacks something."""


def damaged(what: str, error: Exception) -> ModelError:
    """The error for stored data that cannot be read, with the start of the reader's complaint."""
    reason = " ".join(str(error).split("[type=")[0].split())[:200]
    return ModelError(f"{what} is damaged ({reason}). Restore a copy, or train it again.")
