"""The page's template, in the reader's language."""

import tomllib
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Literal, get_args

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from ..errors import InputError
from .gathering import DOUBTFUL_BELOW
from .legends import COLOURS

Language = Literal["en", "ja"]


def page_template(language: Language) -> Template:
    """Every value is escaped. The page's policy lets it run our script and no other, and fetch nothing."""
    if language not in get_args(Language):
        raise InputError(f"Unknown language {language!r}. Choose from: {', '.join(get_args(Language))}.")
    translations = {} if language == "en" else tomllib.loads(_read(f"{language}.toml"))
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, percent="{:.1%}".format, score="{:.2f}".format)
    environment.filters["translated"] = lambda phrase: translations.get(phrase, phrase)
    script = _read("page.js")
    environment.globals.update(
        # The phrase is the template's own markup, and only the values are escaped.
        _=lambda phrase, **values: Markup(translations.get(phrase, phrase)).format(**values),
        language=language,
        style=Markup(_read("page.css")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        COLOURS=COLOURS,
        DOUBTFUL_BELOW=DOUBTFUL_BELOW,
    )
    return environment.get_template("page.html.jinja")


def _read(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")
