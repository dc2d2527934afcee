"""Words of the command line in Hydra's override grammar, and the runs that they ask for."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException

from bench import catalog
from bench.errors import InputError


class _Options:
    """What `glob(*)` asks of Hydra's config loader."""

    def get_group_options(self, group: str, results_filter: Any = None) -> list[str]:
        return catalog.names(group)


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


@cache
def parse(override: str) -> Override:
    """A value that the grammar cannot read, such as a path with parentheses, is text."""
    options: Any = _Options()
    parser = OverridesParser.create(options)
    key, _, value = override.partition("=")
    as_text = f"{key}={catalog.quoted(value)}"
    is_quoted = value.startswith(("'", '"'))
    if key_of(override) == "results" and not is_quoted:
        override = as_text
    try:
        return parser.parse_overrides([override])[0]
    except HydraException as error:
        if override == as_text or is_quoted or not value or value.startswith(("[", "{")):
            raise InputError(f"{override} is no KEY=VALUE that Hydra can read: {error}") from error
    return parse(as_text)


def values_of(overrides: Sequence[str]) -> dict[str, Any]:
    return {each.key_or_group: each.value() for each in map(parse, overrides)}


def expand(overrides: Sequence[str], *, multirun: bool) -> list[list[str]]:
    """The overrides of each run: every combination of the values that are swept."""
    axes = {}
    for override in map(parse, overrides):
        key = override.get_key_element()
        if not override.is_sweep_override():
            axes[key] = [str(override.input_line)]
        elif not multirun:
            raise InputError(
                f"{override.input_line} has several values. Add -m (--multirun) to sweep over "
                "them, or write them in [brackets] to give a list."
            )
        elif not override.is_discrete_sweep():
            raise InputError(f"{override.input_line} cannot be swept. For a range, use search=tpe.")
        else:
            axes[key] = [f"{key}={value}" for value in override.sweep_string_iterator()]
    return [list(words) for words in product(*axes.values())]


def word(value: Any) -> str:
    """A value in the override grammar."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(word, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{word(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str):
        bare = re.fullmatch(r"[A-Za-z_][\w.-]*", value, re.ASCII)
        keyword = value.lower() in ("null", "true", "false", "inf", "nan")
        return value if bare and not keyword else catalog.quoted(value)
    return "null" if value is None else str(value)
