"""Templates and addresses. Every address is relative, so the site works from a file too."""

import json
import re
import shlex
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import jinja2

from bench.runtime.cache import cache_dir, digest

from .. import tables, wording
from ..papers.published import CITATIONS
from . import charts


@lru_cache(maxsize=10_000)
def slug(text: str) -> str:
    """A file name. Text that is not one already gets a hash, so that two names stay two."""
    plain = re.sub(r"[^a-z0-9_.-]+", "-", text.lower())[:80].strip("-.")
    return plain if plain == text else f"{plain or 'x'}-{digest(text)[:6]}"


def script(data: Any) -> str:
    """Data for `load` in site.js. A page that is opened from a file may fetch scripts alone."""
    return f"document.currentScript.data = {json.dumps(data, separators=(',', ':'))};\n"


class Pages:
    def __init__(self, **shared: Any) -> None:
        compiled = cache_dir() / "board" / "templates"
        compiled.mkdir(parents=True, exist_ok=True)
        self.shared = shared
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
            bytecode_cache=jinja2.FileSystemBytecodeCache(str(compiled)),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters |= {"shell": shlex.quote, "marks": wording.marks}
        self._templates.tests["naming"] = lambda text, word: word in re.split(r"[, ]", text)
        self._templates.globals |= shared | {
            "say": wording,
            "tables": tables,
            "charts": charts,
            "slug": slug,
            "letters": ascii_lowercase,
            "citations": CITATIONS,
            "version": version("qspr-bench"),
        }

    def render(self, name: str, template: str, /, **values: Any) -> dict[str, str]:
        page = self._templates.get_template(template)
        return {name: page.render(root="../" * name.count("/"), page=name, **values)}
