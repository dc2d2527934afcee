"""Which code and which library versions stand behind a module, found without importing it."""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from bench.runtime.cache import digest

# These move no number, so a change to them makes nothing stale.
_PLUMBING = {
    *(f"bench.{name}" for name in ("catalog", "contracts", "errors", "records", "records.schema")),
    *(f"bench.runtime.{name}" for name in ("cache", "limits", "logs", "meter", "provenance")),
    *(f"bench.runtime.{name}" for name in ("storage", "workers")),
    *("filelock", "hydra", "loky", "omegaconf", "platformdirs", "pooch", "psutil", "pydantic"),
    *("requests", "threadpoolctl", "tqdm"),
}


@dataclass(frozen=True)
class Fingerprint:
    sources: dict[str, str]  # a hash for each module
    versions: dict[str, str]

    @property
    def code_hash(self) -> str:
        return digest(self.sources)

    @property
    def key(self) -> str:
        return digest(self.sources, self.versions)[:24]


def _locate(module: str) -> Path | None:
    """A module's source file, or a package's folder."""
    parent, _, child = module.rpartition(".")
    if parent in ("", "bench"):  # bench's subpackages may lie anywhere
        spec = importlib.util.find_spec(module)
        place = next(iter(spec.submodule_search_locations or []), spec.origin) if spec else None
        return Path(place) if place else None
    folder = _locate(parent)
    candidates = (folder / child, folder / f"{child}.py") if folder else ()
    return next((path for path in candidates if path.exists()), None)


@cache
def _analyse(source: bytes, package: str) -> tuple[str, tuple[str, ...]]:
    """A hash that comments and layout do not change, and every name that may be an import."""
    try:
        tree = ast.parse(source)
    except SyntaxError:  # the worker that imports it reports this, as a failed run
        return hashlib.sha256(source).hexdigest(), ()
    imports: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            imports += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return digest(ast.dump(tree)), tuple(imports)


@cache
def _distributions() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())


@cache
def _versions_of(top: str) -> dict[str, str]:
    """Empty unless `top` is a library: a user's own file or editable package counts as code."""
    place = None if top == "bench" else _locate(top)
    if place is None or not {"site-packages", "dist-packages"} & set(place.parts):
        return {}
    return {name.lower(): metadata.version(name) for name in _distributions().get(top, [])}


@cache
def _installed_files(distribution: str) -> str:
    return digest(metadata.distribution(distribution).read_text("RECORD"))


def fingerprint(*modules: str) -> Fingerprint:
    """Follows imports through this project and users' files, and stops at libraries."""
    sources: dict[str, str] = {}
    versions: dict[str, str] = {}
    waiting, seen = list(modules), set()
    while waiting:
        module = waiting.pop()
        top = module.partition(".")[0]
        if module in seen or {module, top} & _PLUMBING or top in sys.stdlib_module_names:
            continue
        seen.add(module)
        library = _versions_of(top)
        versions |= library
        if library and module not in modules:
            continue
        # A user's package may be installed again, changed, under the same version.
        sources |= {f"{name} files": _installed_files(name) for name in library}
        place = _locate(module)
        file = place / "__init__.py" if place and place.is_dir() else place
        if file and file.suffix == ".py" and file.exists():
            package = module if file != place else module.rpartition(".")[0]
            sources[module], imports = _analyse(file.read_bytes(), package)
            waiting += imports
    return Fingerprint(sources, dict(sorted(versions.items())))


def modules_in(config: Any) -> Iterator[str]:
    """The module of every `_target_` in a config."""
    if isinstance(config, dict):
        if "_target_" in config:
            yield _module_of(config["_target_"])
        config = list(config.values())
    if isinstance(config, list | tuple):
        for item in config:
            yield from modules_in(item)


def _module_of(target: str) -> str:
    while "." in target and _locate(target) is None:
        target = target.rpartition(".")[0]
    return target
