"""Starting sooner, in a process that is the command's own."""

import atexit
import gc
import sys
from importlib import import_module

_YOUNG_OBJECTS = 50_000  # Python's 700 spends a fifth of the start-up on looking for garbage


def start_quickly() -> None:
    """Import spaCy without torch. Where torch is installed, thinc imports it, and has no switch against that.

    It would cost a second or two and several hundred megabytes. Code that needs torch can still import it.
    """
    if "thinc" in sys.modules or "torch" in sys.modules:
        return
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # no last search of GiNZA's objects on the way out
    sys.modules["torch"] = None  # type: ignore[assignment]  # importing it now raises ImportError
    try:
        import_module("thinc.compat")
    finally:
        del sys.modules["torch"]
