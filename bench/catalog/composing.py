"""Hydra's composition, beside any Hydra application of the caller's own."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from bench.catalog.building import Config
from bench.errors import InputError, unknown_name
from bench.runtime import cache

if TYPE_CHECKING:  # a worker or a saved model may need none of Hydra
    from omegaconf import DictConfig

CONFIG_MODULE = "bench.conf"
_ONE_AT_A_TIME = threading.RLock()  # Hydra's state is global


def register_user_tasks() -> None:
    """Make the data sets of `bench data add` known to Hydra."""
    from bench.userdata.registry import register

    register()


def quoted(text: str) -> str:
    """Any text as one value of Hydra's override grammar."""
    from hydra.core.override_parser.types import Quote, QuotedString

    return QuotedString(text, Quote.single).with_quotes()


def _folder() -> Path:
    return Path(str(resources.files(CONFIG_MODULE)))


def _builtin(group: str, name: str) -> Config:
    file = _folder() / group / f"{name}.yaml"
    return yaml.safe_load(file.read_bytes()) if file.is_file() else {}


def about(group: str, name: str) -> dict[str, str]:
    """The `title` and `summary` of a built-in model or featurizer, where its YAML has them."""
    config = _builtin(group, name)
    return dict(config.get("about") or config.get(name, {}).get("about") or {})


def _config_error(error: Exception) -> InputError:
    missing, options = (getattr(error, key, None) for key in ("missing_cfg_file", "options"))
    if not (missing and options):
        return InputError(str(error))
    group, _, name = missing.rpartition("/")
    # People ask for a method by the words that describe it, as `morgan` for `ecfp`.
    titled = [
        o for o in options if name.lower() in about(group, o).get("title", "").lower().split()
    ]
    if titled:
        return InputError(
            f"There is no {group} named {name!r}. Did you mean {' or '.join(titled)}?"
        )
    return unknown_name(group, name, options)


@contextmanager
def _own_store() -> Iterator[None]:
    """Hydra's store with users' data sets in it, and none of the calling program's configs."""
    from hydra.core.config_store import ConfigStore

    store = ConfigStore.instance()
    with _ONE_AT_A_TIME:
        theirs = store.repo
        store.repo = {key: node for key, node in theirs.items() if key == "hydra" or key[0] == "_"}
        try:
            register_user_tasks()
            yield
        finally:
            store.repo = theirs


@contextmanager
def _hydra() -> Iterator[Any]:
    import hydra
    from hydra.core.global_hydra import GlobalHydra
    from hydra.core.utils import JobRuntime
    from hydra.errors import HydraException
    from hydra.version import VersionBase
    from omegaconf.errors import OmegaConfBaseException

    with _own_store():
        state, base, job = GlobalHydra.instance(), VersionBase.instance(), JobRuntime.instance()
        theirs = state.hydra, base.version_base, job.conf.copy()
        state.clear()
        try:
            hydra.initialize_config_module(CONFIG_MODULE, version_base="1.3")
            yield state.config_loader()
        except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
            raise _config_error(error) from error
        finally:
            state.hydra, base.version_base, job.conf = theirs


def _search_path(config_dir: Path | None) -> list[str]:
    if config_dir is None:
        return []
    if not config_dir.is_dir():
        raise InputError(f"There is no config folder {config_dir}")
    return [f"hydra.searchpath=[{quoted(f'file://{config_dir.absolute()}')}]"]


def compose(overrides: Sequence[str], config_dir: Path | None = None) -> "DictConfig":
    """The config that `bench run` would compose, with its `hydra` node."""
    import hydra

    with _hydra():
        words = [*overrides, *_search_path(config_dir)]
        return hydra.compose("config", words, return_hydra_config=True)


def plain(node: "DictConfig") -> Config:
    from omegaconf import OmegaConf

    config: Any = OmegaConf.to_container(node, resolve=True, throw_on_missing=True)
    return dict(config)


@dataclass(frozen=True)
class Composed:
    written: Config  # with any interpolations as the files have them
    choices: dict[str, str | None]  # the option taken from each group
    config_dirs: tuple[Path, ...]

    def resolved(self, *, allow_missing: bool = False) -> Config:
        text = repr(self.written)
        if "${" not in text and "'???'" not in text:
            return self.written
        from omegaconf import OmegaConf
        from omegaconf.errors import OmegaConfBaseException

        runtime = {"runtime": {"cwd": str(Path.cwd()), "choices": self.choices}}
        config = OmegaConf.create(_without_hydras_resolver(self.written) | {"hydra": runtime})
        try:
            values: Any = OmegaConf.to_container(
                config, resolve=True, throw_on_missing=not allow_missing
            )
        except OmegaConfBaseException as error:
            raise InputError(str(error)) from error
        return {key: values[key] for key in self.written}


def _without_hydras_resolver(node: Any) -> Any:
    """`${hydra:...}` works only inside a Hydra application, and would read the caller's."""
    if isinstance(node, dict):
        return {key: _without_hydras_resolver(value) for key, value in node.items()}
    if isinstance(node, list):
        return [_without_hydras_resolver(value) for value in node]
    return node.replace("${hydra:", "${hydra.") if isinstance(node, str) else node


def _compose_plainly(overrides: Sequence[str], config_dir: Path | None) -> Composed:
    from omegaconf import OmegaConf

    config = compose(overrides, config_dir)
    written: Any = OmegaConf.to_container(config)
    runtime = written.pop("hydra")["runtime"]
    folders = (
        Path(source["path"])
        for source in runtime["config_sources"]
        if source["schema"] == "file" and "command-line" in source["provider"]
    )
    return Composed(written, runtime["choices"], tuple(folders))


def _everything_known() -> str:
    """A hash of all that composition reads, without a config folder."""
    from bench.userdata.registry import registered

    files = sorted([Path(__file__), *_folder().glob("*.yaml"), *_folder().glob("*/*.yaml")])
    return cache.digest(list(registered()), [(f.name, f.read_text("utf-8")) for f in files])


def composed(overrides: Sequence[str], config_dir: Path | None = None) -> Composed:
    """`compose` as plain values. Composing takes longer than a finished run, so it is cached."""
    if config_dir or any("${" in word or "hydra." in word for word in overrides):
        return _compose_plainly(overrides, config_dir)
    entry = f"configs/{cache.digest(_everything_known(), list(overrides))[:32]}"
    return cache.remember(entry, lambda: _compose_plainly(overrides, None))


def names(group: str) -> list[str]:
    def ask_hydra() -> list[str]:
        with _hydra() as loader:
            return sorted(loader.get_group_options(group))

    return cache.remember(f"configs/{cache.digest(_everything_known(), group)[:32]}", ask_hydra)


def without_about(config: Any) -> Any:
    """Words about a method move no number, so they are no part of any identity."""
    if not isinstance(config, dict):
        return config
    return {key: value for key, value in config.items() if key != "about"}


def featurizer_configs(featurizers: Sequence[str]) -> Config:
    """The config of each block that these featurizers make, by the block's name."""
    blocks = composed([f"featurizer=[{','.join(featurizers)}]"]).resolved()["featurizer"]
    return {name: without_about(config) for name, config in without_about(blocks).items()}
