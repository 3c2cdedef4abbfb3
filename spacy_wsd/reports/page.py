"""Filling in the page."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from .gathering import DOUBTFUL_BELOW
from .sections import COLOURS


def render_page(**values: Any) -> str:
    """Every value is escaped. The page's policy lets it run our script and no other, and fetch nothing."""
    folder = files(__package__) / "templates"
    style, script = ((folder / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, percent="{:.1%}".format, score="{:.2f}".format)
    environment.globals.update(COLOURS=COLOURS, DOUBTFUL_BELOW=DOUBTFUL_BELOW)
    return environment.get_template("page.html.jinja").render(
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        **values,
    )
