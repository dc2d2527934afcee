"""Which code, files and library versions stand behind a module or a config."""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bench.runtime import sources
from bench.runtime.cache import digest

# These move no number, so a change to them makes nothing stale.
_PLUMBING = (
    *("bench.catalog", "bench.contracts", "bench.errors", "bench.records", "bench.runtime"),
    *("bench.runs.recipe", "cloudpickle", "filelock", "hydra", "loky", "omegaconf", "platformdirs"),
    *("pooch", "psutil", "pydantic", "requests", "threadpoolctl", "tqdm"),
)
_PLUMBING_PREFIXES = tuple(f"{name}." for name in _PLUMBING)
_DOTTED_NAME = re.compile(r"[A-Za-z_]\w*([.:](\w+|\*))+")
_MOST_FILES_IN_A_FOLDER = 10_000


@dataclass(frozen=True)
class Fingerprint:
    sources: dict[str, str]  # a hash for each module, and for each file that is named
    versions: dict[str, str]
    untraced: tuple[str, ...] = ()  # why the hashes may miss an edit
    own_code: bool = False  # some of it is a user's

    @property
    def code_hash(self) -> str:
        return digest(self.sources)

    @property
    def key(self) -> str:
        return digest(self.sources, self.versions)[:24]


def _locate(module: str, more_paths: Sequence[str] = ()) -> Path | None:
    """A module's file, or a package's folder."""
    parent, _, child = module.rpartition(".")
    if parent in ("", "bench"):  # bench's subpackages may lie anywhere
        if not child.isidentifier() or module == "__main__":
            return None
        spec = None if parent else PathFinder.find_spec(module, [*more_paths, *sys.path])
        with suppress(ValueError):  # a module that was made in memory has no spec
            spec = spec if spec and spec.origin else find_spec(module) or spec
        place = next(iter(spec.submodule_search_locations or []), spec.origin) if spec else None
        return Path(place) if place else None
    if not (folder := _locate(parent, more_paths)) or not folder.is_dir():
        return None
    candidates = [folder / child, folder / f"{child}.py"]
    found = next((path for path in candidates if path.exists()), None)
    return found or (
        None if parent.startswith("bench.") else next(folder.glob(f"{child}.*.so"), None)
    )


@cache
def _file_lists() -> list[tuple[metadata.Distribution, str]]:
    """As text, since `packages_distributions` takes half a second to parse them."""
    return [
        (each, f"\n{each.read_text('RECORD') or each.read_text('top_level.txt')}\n")
        for each in metadata.distributions()
    ]


@cache
def _libraries_at(top: str, place: Path | None) -> dict[str, tuple[str, str]]:
    """Each one's version and list of files. A user's own file or editable package is none."""
    if top == "bench" or not (place and {"site-packages", "dist-packages"} & set(place.parts)):
        return {}
    listed = re.compile(rf"\n{top}(/|\.[\w.-]+,|\n)")
    found = [(each.metadata, files) for each, files in _file_lists() if listed.search(files)]
    return {about["Name"].lower(): (about["Version"], files) for about, files in reversed(found)}


def _content_hash(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _path_after_import(module: str) -> list[str] | None:
    """What importing a module adds to `sys.path`, seen in a process of its own."""
    code = (
        "import sys, json, importlib; before = json.loads(sys.argv[1]); sys.path[:] = before; "
        "importlib.import_module(sys.argv[2]); "
        "print('\\n' + json.dumps([str(p) for p in sys.path if p not in before]))"
    )
    command = [sys.executable, "-B", "-c", code, json.dumps(sys.path), module]
    done = subprocess.run(command, capture_output=True, check=False)
    return None if done.returncode else json.loads(done.stdout.splitlines()[-1])


class _Trace:
    def __init__(self, roots: Sequence[str]) -> None:
        self.roots = roots
        self.hashes: dict[str, str] = {}
        self.versions: dict[str, str] = {}
        self.untraced: list[str] = []
        self.more_paths: list[str] = []
        self.own_code = False
        self._seen: set[str] = set()
        self._tops: dict[str, Path | None] = {}

    def follow(self, module: str, root: str) -> None:
        top = module.partition(".")[0]
        is_plumbing = f"{module}.".startswith(_PLUMBING_PREFIXES)
        if module in self._seen or is_plumbing or top in sys.stdlib_module_names:
            return
        self._seen.add(module)
        if top not in self._tops:
            self._tops[top] = _locate(top, self.more_paths)
        library = _libraries_at(top, self._tops[top])
        self.versions |= {name: version for name, (version, _) in library.items()}
        if library and module not in self.roots:
            return
        # A user's package may be installed again, changed, under the same version.
        self.hashes |= {f"{name} files": digest(files) for name, (_, files) in library.items()}
        own = top != "bench" and not library
        if own and "." in module:  # importing it runs each package above it
            self.follow(module.rpartition(".")[0], root)
        place = _locate(module, self.more_paths)
        file = place / "__init__.py" if place and place.is_dir() else place
        if file and file.is_file():
            self.own_code |= own
            self._read(module, file, root, own=own)

    def _read(self, module: str, file: Path, root: str, *, own: bool) -> None:
        if file.suffix != ".py":
            self.hashes[module] = _content_hash(file)
            return
        package = module if file.stem == "__init__" else module.rpartition(".")[0]
        source = sources.read(file.read_bytes(), package)
        self.hashes[module] = source.hash
        for name in source.file_names:
            nearby = [Path.cwd(), *file.parent.glob("*/")] if own else []
            self.add_file(name, [file.parent, *nearby], module)
        if own and source.untraced:
            self.untraced.append(f"{file.name} {source.untraced}, which cannot be traced")
        elif own and source.extends_path:
            if (added := _path_after_import(root)) is None:
                self.untraced.append(f"{file.name} changes sys.path, and cannot be imported")
            elif not set(added) <= set(self.more_paths):
                self.more_paths += added
                self._seen, self._tops = {module}, {}  # what was not found may be found now
        for imported in source.imports:
            self.follow(imported, root)

    def add_file(self, name: str, folders: Sequence[Path], named_by: str = "") -> None:
        with suppress(OSError, ValueError, RuntimeError):  # most text is no path at all
            places = dict.fromkeys(folder / Path(name).expanduser() for folder in folders)
            if found := [_content_hash(place) for place in places if place.is_file()]:
                self.hashes[f"file {named_by} {name}"] = digest(sorted(set(found)))

    def add_folder(self, name: str) -> None:
        with suppress(OSError, ValueError, RuntimeError):
            folder = Path(name).expanduser()
            if not folder.is_dir() or Path.cwd().is_relative_to(folder.resolve()):
                return
            listing: list[tuple[str, str]] = []
            for file in folder.rglob("*"):
                if len(listing) == _MOST_FILES_IN_A_FOLDER:
                    self.untraced.append(f"the folder {folder.name} has too many files to trace")
                    return
                if file.is_file() and "__pycache__" not in file.parts:
                    listing.append((str(file.relative_to(folder)), _content_hash(file)))
            self.hashes[f"folder {name}"] = digest(sorted(listing))

    def finish(self) -> Fingerprint:
        for root in self.roots:
            self.follow(root, root)
        versions = dict(sorted(self.versions.items()))
        return Fingerprint(
            self.hashes, versions, tuple(dict.fromkeys(self.untraced)), self.own_code
        )


def fingerprint(*modules: str, config: Any = None) -> Fingerprint:
    """Follows imports through this project and users' files, and stops at libraries.

    Every class, function, file and folder that `config` names is covered too.
    """
    trace = _Trace([*modules, *modules_in(config)])
    is_built_in = all(root.startswith("bench.") for root in trace.roots)
    search_path = [Path(p) for p in sys.path if not Path(p).is_relative_to(sys.base_prefix)]
    for key, text in _texts(config):
        for name in {text, text.partition("=")[2]} - {""} if key != "_target_" else ():
            trace.add_file(name, [Path.cwd(), *search_path * ("." in name)])
            if "/" in name or not is_built_in:  # a word such as `mae` may name a folder by chance
                trace.add_folder(name)
    return trace.finish()


def _texts(config: Any, key: Any = None) -> Iterator[tuple[Any, str]]:
    if isinstance(config, str):
        yield key, config
    elif isinstance(config, dict):
        for inner, item in config.items():
            yield from _texts(item, inner)
    elif isinstance(config, list | tuple):
        for item in config:
            yield from _texts(item, key)


def modules_in(config: Any) -> Iterator[str]:
    """The module of every dotted name in a config: a `_target_`, or the path of a `get_method`."""
    for key, text in _texts(config):
        if key == "_target_" or _DOTTED_NAME.fullmatch(text):
            module = text.replace(":", ".")
            while "." in module and _locate(module) is None:
                module = module.rpartition(".")[0]
            if key == "_target_" or _locate(module):
                yield module
