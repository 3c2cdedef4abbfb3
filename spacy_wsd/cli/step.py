"""``python -m spacy_wsd.cli.step MODULE ARGUMENT...`` runs a line of project.yml as ``python -m`` would.

A path with a space must be quoted there. On Windows, spaCy leaves those quotes in the argument.
"""

import runpy
import sys


def unquoted(argument: str) -> str:
    return argument[1:-1] if len(argument) > 1 and argument[0] == argument[-1] == "'" else argument


if __name__ == "__main__":
    sys.argv = [unquoted(argument) for argument in sys.argv[1:]]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
