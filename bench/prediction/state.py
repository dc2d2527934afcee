"""A fitted object as named files, and back.

Built-in classes become JSON, with arrays as `.npy` and boosters as LightGBM's text. Objects of
scikit-learn go through skops, which is slow to import and so is not used for the rest. Only what
neither can hold, a user's own code, is pickled.
"""

import io
import json
import pickle
import sys
import sysconfig
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from bench.errors import InputError
from bench.prediction import trust

Files = dict[str, bytes]
_ROOT, PICKLE = "state.json", ".pickle"
_COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset)}
_BOOSTER = "lightgbm.basic.Booster"


class _Writer:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        self.secrets = secrets
        self.files: Files = {}
        self._arrays: dict[int, tuple[Any, str]] = {}  # held, so that no other takes the id

    def _add(self, suffix: str, data: bytes) -> str:
        name = f"{len(self.files)}{suffix}"
        self.files[name] = data
        return name

    def _array(self, array: Any) -> str:
        if id(array) not in self._arrays:
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            self._arrays[id(array)] = array, self._add(".npy", buffer.getvalue())
        return self._arrays[id(array)][1]

    def node(self, value: Any) -> Any:
        kind = type(value)
        if kind is str and value in self.secrets:
            return {"environment": self.secrets[value]}
        if value is None or kind in (bool, int, float, str):
            return value
        if kind is list:
            return [self.node(item) for item in value]
        if kind in _COLLECTIONS.values():
            return {kind.__name__: self.node(list(value))}
        if kind is dict:
            return {"dict": [[self.node(key), self.node(item)] for key, item in value.items()]}
        if kind is bytes:
            return {"bytes": self._add(".bin", value)}
        if kind is np.ndarray and value.dtype == object and value.ndim == 1:
            return {"objects": self.node(list(value))}
        if (kind is np.ndarray and not value.dtype.hasobject) or isinstance(value, np.generic):
            return {"array" if kind is np.ndarray else "scalar": self._array(value)}
        if trust.name_of(kind) == _BOOSTER:
            return {"booster": self._add(".txt", value.model_to_string(num_iteration=-1).encode())}
        if trust.own_class(trust.name_of(kind)) is kind and hasattr(value, "__dict__"):
            return {"object": [trust.name_of(kind), self.node(value.__getstate__() or {})]}
        return self._foreign(value)

    def _foreign(self, value: Any) -> Any:
        import skops.io

        with suppress(Exception):  # skops has no one error for what it cannot hold
            data = skops.io.dumps(value)
            if all(map(trust.is_library_type, skops.io.get_untrusted_types(data=data))):
                return {"skops": self._add(".skops", data)}
        return {"pickle": self._add(PICKLE, _pickled_with_code(value))}


def _pickled_with_code(value: Any) -> bytes:
    """A user's own modules go into the pickle, so that it loads where they are not."""
    import cloudpickle

    installed = (sysconfig.get_path("stdlib"), "site-packages", "dist-packages")
    own = [
        module
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] != "bench"
        and getattr(module, "__name__", None) == name
        and (file := str(vars(module).get("__file__"))).endswith(".py")
        and not any(place in file for place in installed)
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"{type(value).__name__} cannot be saved: {error}") from error
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


class _Reader:
    def __init__(self, files: Mapping[str, bytes], trusted: bool, secrets: dict[str, str]) -> None:
        self.files, self.trusted, self.secrets = files, trusted, secrets
        self._arrays: dict[str, Any] = {}

    def value(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.value(item) for item in node]
        if not isinstance(node, dict):
            return node
        [(kind, content)] = node.items()
        match kind:
            case "tuple" | "set" | "frozenset":
                return _COLLECTIONS[kind](self.value(content))
            case "dict":
                return dict(self.value(content))
            case "bytes":
                return self.files[content]
            case "objects":
                return np.fromiter(self.value(content), object, len(content))
            case "array" | "scalar":
                if content not in self._arrays:
                    data = io.BytesIO(self.files[content])
                    self._arrays[content] = np.lib.format.read_array(data, allow_pickle=False)
                return self._arrays[content] if kind == "array" else self._arrays[content][()]
            case "booster":
                import lightgbm

                return lightgbm.Booster(model_str=self.files[content].decode())
            case "object":
                return self._object(*content)
            case "skops":
                return self._skops(self.files[content])
            case "pickle" if self.trusted:
                return pickle.loads(self.files[content])
            case "pickle":
                raise trust.NeedsTrust("a pickle")
            case "environment":
                return self._resolved(content)
        raise ValueError(f"it holds a {kind!r}")

    def _resolved(self, written: str) -> str:
        if not self.trusted:
            raise trust.NeedsTrust(f"it reads {written}")
        from omegaconf import OmegaConf, errors

        try:
            value = str(OmegaConf.create([written])[0])
        except errors.OmegaConfBaseException:
            raise InputError(f"The model reads {written}, which has no value here.") from None
        self.secrets[value] = written
        return value

    def _object(self, name: str, state: Any) -> Any:
        if (cls := trust.own_class(name)) is None:
            raise ValueError(f"it names {name}, which is no class of a built-in model")
        if getattr(cls, "needs_trust", False) and not self.trusted:
            raise trust.NeedsTrust(f"the program that {cls.__name__} runs")
        made: Any = object.__new__(cls)
        getattr(made, "__setstate__", vars(made).update)(self.value(state))
        return made

    def _skops(self, data: bytes) -> Any:
        import skops.io

        types = skops.io.get_untrusted_types(data=data)
        if foreign := [name for name in types if not trust.is_library_type(name)]:
            raise ValueError(f"it names {foreign[0]}, which is no part of a scikit-learn model")
        trust.check_trees(value := skops.io.loads(data, trusted=types))
        return value


class _PlainReader(_Reader):
    def value(self, node: Any) -> Any:
        if isinstance(node, dict) and set(node) - {"dict", "array"}:
            raise ValueError("it holds an object where only numbers and text belong")
        return super().value(node)


def loads_plain(files: Mapping[str, bytes]) -> Any:
    """Lists, dicts and arrays that nothing will build or call, so any text may be among them."""
    return _PlainReader(files, False, {}).value(json.loads(files[_ROOT]))


def dumps(value: Any, secrets: Mapping[str, str] | None = None) -> Files:
    """A string that is among `secrets` is left out, and its interpolation written instead."""
    writer = _Writer(secrets or {})
    root = json.dumps(writer.node(value)).encode()
    return {_ROOT: root, **writer.files}


def loads(
    files: Mapping[str, bytes], trusted: bool = False, secrets: dict[str, str] | None = None
) -> Any:
    """`secrets` is filled with what was read from the environment."""
    value = _Reader(files, trusted, {} if secrets is None else secrets).value(
        json.loads(files[_ROOT])
    )
    if not trusted and (code := trust.foreign_code(value)):
        raise trust.NeedsTrust(code)
    return value
