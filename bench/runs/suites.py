"""Named sweeps. A suite is a list of them, since a paper's tables are no one product of options."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bench import catalog
from bench.errors import Unsuitable
from bench.runs.overrides import expand, key_of
from bench.runs.recipe import Recipe


def sweeps(
    suite: str, overrides: Sequence[str] = (), config_dir: Path | None = None
) -> list[list[str]]:
    """The overrides of each of the suite's sweeps, with the given ones in place of its own."""
    replaced = {key_of(override) for override in overrides}
    return [
        [*(word for word in shlex.split(line) if key_of(word) not in replaced), *overrides]
        for line in catalog.composed([f"suite={suite}"], config_dir).resolved()["suite"]["sweeps"]
    ]


def recipes(suite: str, config_dir: Path | None = None) -> Iterator[Recipe]:
    """Every run that the suite asks for."""
    for sweep in sweeps(suite, (), config_dir):
        for overrides in expand(sweep, multirun=True):
            recipe = Recipe.compose(overrides, config_dir)
            with suppress(Unsuitable):
                recipe.check_scope()
                yield recipe
