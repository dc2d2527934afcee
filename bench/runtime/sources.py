"""What a Python file says, read without running it."""

import ast
import hashlib
import importlib.util
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bench.runtime import cache as stored

_FILE_NAME = re.compile(r"[^\n{}*]{1,255}\.[A-Za-z]\w{0,11}")
_LOADS_CODE = {
    *("exec", "eval", "__import__", "import_module", "spec_from_file_location"),
    *("SourceFileLoader", "run_path", "run_module"),
}


@dataclass(frozen=True)
class Source:
    hash: str  # comments, layout and Python's version do not change it
    imports: tuple[str, ...] = ()  # every name that may be a module
    file_names: tuple[str, ...] = ()  # every text that may name a file
    extends_path: bool = False  # on import, it changes where modules are looked for
    untraced: str = ""  # how it reaches code that cannot be found by reading it


def _outline(node: Any) -> Any:
    """`ast.dump` without the empty fields, which each version of Python adds to."""
    if isinstance(node, list):
        return [_outline(item) for item in node]
    if not isinstance(node, ast.AST):
        return repr(node) if isinstance(node, bytes | complex | type(...)) else node
    if isinstance(node, ast.JoinedStr):
        return ["JoinedStr", [_outline(v) for v in node.values if getattr(v, "value", None) != ""]]
    fields = {k: _outline(v) for k, v in ast.iter_fields(node) if v is not None and v != []}
    return [type(node).__name__, fields]


def _changes_path(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ast.Name("sys"), "path") | ast.Attribute(_, "addsitedir"):
            return True
        case ast.ImportFrom("sys" | "site", names):
            return any(alias.name in ("path", "addsitedir") for alias in names)
    return False


def _read(source: bytes, package: str) -> Source:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # the worker that imports it reports this, as a failed run
        return Source(hashlib.sha256(source).hexdigest())
    imports, file_names, untraced = [], [], ""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                imports += [alias.name for alias in names]
            case ast.ImportFrom(module, names, level) if package or not level:
                base = importlib.util.resolve_name("." * level + (module or ""), package)
                imports += [base, *(f"{base}.{alias.name}" for alias in names)]
            case ast.Constant(str(text)) if _FILE_NAME.fullmatch(text):
                file_names.append(text)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments) if (
                name in _LOADS_CODE
            ):
                match name, arguments:
                    case "import_module" | "__import__", [ast.Constant(str(module))]:
                        imports.append(module)
                    case _ if name not in ("exec", "eval") or isinstance(node.func, ast.Name):
                        untraced = f"calls {name}"
    changes = [node for node in ast.walk(tree) if _changes_path(node)]
    if changes:
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        if any(inner in changes for function in functions for inner in ast.walk(function)):
            untraced = "changes sys.path in a function"
    digest = stored.digest(_outline(tree))
    return Source(digest, tuple(imports), tuple(file_names), bool(changes), untraced)


@cache
def _reader_hash() -> str:
    return hashlib.sha256(Path(__file__).read_bytes()).hexdigest()


@cache
def read(source: bytes, package: str) -> Source:
    """Kept in the cache, since parsing every module takes longer than a finished run does."""
    key = stored.digest(hashlib.sha256(source).hexdigest(), package, _reader_hash())
    with suppress(OSError):  # a saved model predicts without a cache to write to
        return stored.remember(f"sources/{key[:32]}", lambda: _read(source, package))
    return _read(source, package)
