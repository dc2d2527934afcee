"""The exported networks, and what they learned from."""

import json
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from bench.errors import InputError
from bench.features import Array

from .graphs import METHANE, Graph, batch
from .layer import PROPERTIES

FORMAT = 1
MANIFEST, KEYS = "manifest.json", "keys.npz"
# Few enough molecules for the processor's cache. Always so many, since the rows beyond a whole
# vector register take another path, and round differently.
_AT_ONCE = 16
# Measurements that say nothing of a property. For any other property, all of them count.
_UNRELATED = {"melting_point": {"pka", "adme"}}


def network_file(number: int) -> str:
    return f"network-{number}.onnx"


class Weights:
    """A folder that `python -m bench.baselines.pretrained` wrote."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if (found := self.manifest["format"]) != FORMAT:
            raise InputError(f"The weights in {folder} have format {found}; this reads {FORMAT}")
        self.columns = [*PROPERTIES, *(f"embedding_{i}" for i in range(self.manifest["embedding"]))]

    @cached_property
    def _sessions(self) -> list[Any]:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # The harness spreads molecules over processes.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        return [
            onnxruntime.InferenceSession(self.folder / network_file(number), options)
            for number in range(len(self.manifest["networks"]))
        ]

    def run(self, graphs: Sequence[Graph], networks: int | None = None) -> Array:
        """The values of `columns`, as the mean of the first so many networks, or of all."""
        padded = [*graphs, *[METHANE] * (-len(graphs) % _AT_ONCE)]
        order = np.argsort([each.size for each in padded])  # like with like needs less padding
        parts = order.reshape(-1, _AT_ONCE)
        batches = [batch([padded[row] for row in rows])._asdict() for rows in parts]
        sessions = self._sessions[:networks]
        total = np.zeros((len(padded), len(self.columns)), np.float32)
        for session in sessions:
            for rows, inputs in zip(parts, batches, strict=True):
                total[rows] += session.run(None, inputs)[0]
        return total[: len(graphs)] / len(sessions)

    def keys(self, property: str) -> frozenset[str]:
        """The hashed leak keys of the compounds with a measurement that bears on this property."""
        from bench.chem.identity import KEY_VERSION

        if self.manifest["key_version"] != KEY_VERSION:
            raise InputError(f"The weights in {self.folder} name compounds by another leak key")
        with np.load(self.folder / KEYS) as seen:
            related = [seen[name] for name in seen if name not in _UNRELATED.get(property, ())]
        return frozenset(f"{key:016x}" for key in np.unique(np.concatenate(related)).tolist())


@cache
def shipped_weights() -> Weights:
    # Named in full, so that the checksum in it is part of every cache's and run's identity.
    return Weights((Path(__file__).parent / "weights/manifest.json").parent)
