"""Named sweeps. A suite is a list of them, since a paper's tables are no one product of options."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser

from bench import catalog
from bench.errors import Unsuitable
from bench.runs.recipe import Recipe


def _key(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def sweeps(
    suite: str, overrides: Sequence[str] = (), config_dir: Path | None = None
) -> list[list[str]]:
    """The overrides of each of the suite's sweeps, with the given ones in place of its own."""
    replaced = {_key(override) for override in overrides}
    return [
        [*(word for word in shlex.split(line) if _key(word) not in replaced), *overrides]
        for line in catalog.compose([f"suite={suite}"], config_dir).suite.sweeps
    ]


def recipes(suite: str, config_dir: Path | None = None) -> Iterator[Recipe]:
    """Every run that the suite asks for."""
    for sweep in sweeps(suite, (), config_dir):
        parsed = OverridesParser.create().parse_overrides(sweep)
        for overrides in BasicSweeper.split_arguments(parsed, None)[0]:
            config = catalog.compose(overrides, config_dir)
            recipe = Recipe.from_hydra(config, config.hydra)
            try:
                catalog.check_pairing(recipe.config["task"], recipe.config["train"])
            except Unsuitable:
                continue
            yield recipe
