"""From a config to the object that it names."""

import re
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from bench.errors import MissingExtra

Config = dict[str, Any]
# Keys of a YAML file that are for the harness, and no arguments.
_HARNESS_KEYS = ("about", "only_for", "requires")


def arguments_of(config: Config) -> Config:
    return {key: value for key, value in config.items() if key not in _HARNESS_KEYS}


def build(config: Config, **arguments: Any) -> Any:
    """Call a config's `_target_`. Its errors come out as they are, not wrapped in Hydra's."""
    from hydra.errors import InstantiationException
    from hydra.utils import instantiate

    try:
        return instantiate(arguments_of(config), _convert_="all", **arguments)
    except InstantiationException as error:
        cause = error.__cause__ or error
    raise cause


def make_importable(config_dir: Path | None) -> None:
    """A user's module may lie in a config folder, beside its YAML, or in the current folder."""
    if config_dir is not None:
        folder = config_dir.absolute()
        beside = (folder / group for group in ("model", "featurizer", "protocol"))
        for place in (folder, *beside, Path.cwd()):
            if place.is_dir() and str(place) not in sys.path:
                sys.path.append(str(place))


@cache
def _is_installed(extra: str) -> bool:
    wanted = [
        re.split(r"[^\w.-]", requirement)[0]
        for requirement in metadata.requires("qspr-bench") or []
        if requirement.endswith(f'extra == "{extra}"')
    ]
    return all(list(metadata.distributions(name=name)) for name in wanted)


def check_installed(name: str, config: Config) -> None:
    """Name the install command if a config `requires` an extra that is absent."""
    if (extra := config.get("requires")) and not _is_installed(extra):
        raise MissingExtra(name, extra)
