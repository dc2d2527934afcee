"""From labels to a folder of weights."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem, rdBase

from bench.chem.identity import KEY_VERSION, hashed_keys
from bench.runtime.cache import cache_dir, digest, lock
from bench.runtime.provenance import fingerprint
from bench.tasks.pretraining import Corpus

from . import export, training
from .graphs import Graph, graph
from .heads import HEADS
from .inference import FORMAT, KEYS, MANIFEST, Weights, network_file
from .layer import PROPERTIES
from .network import Network

log = logging.getLogger(__name__)
# They differ a little in how they are held back, which validation did not tell apart.
MEMBERS = (
    training.Settings(seed=0, epochs=14, weight_decay=0.1),
    training.Settings(seed=1, epochs=14, weight_decay=0.3, dropout=0.05),
    training.Settings(seed=2, dropout=0.15),
    training.Settings(seed=3),
    # It learns from the others too, so that it can stand for them where speed counts.
    training.Settings(seed=4, epochs=20, dropout=0.05, taught=0.25),
)
EMBEDDING = 256
_SAMPLE = 8000  # molecules, for the embedding's axes


def _graphs(smiles: Sequence[str]) -> list[Graph]:
    with rdBase.BlockLogs():
        return [graph(Chem.MolFromSmiles(text)) for text in smiles]


def checkpoint_of(corpus: Corpus, members: Sequence[training.Settings]) -> Path:
    """That of the last of these members. Other labels, settings or code start anew."""
    labels = [int(pd.util.hash_pandas_object(table).sum()) for table in (corpus.low, corpus.high)]
    key = digest(labels, list(map(asdict, members)), fingerprint(training.__name__).key)
    return cache_dir() / "pretraining" / f"{key[:24]}.pt"


def _write_keys(measurements: pd.DataFrame, file: Path) -> None:
    keys = np.array([int(key, 16) for key in hashed_keys(measurements["smiles"])], np.uint64)
    heads = measurements["head"]
    properties = heads.map({name: head.property for name, head in HEADS.items()}).fillna("adme")
    by_property: dict[str, Any] = {
        name: np.unique(keys[properties == name]) for name in sorted(properties.unique())
    }
    np.savez(file, **by_property)


def validation_errors(weights: Weights, measurements: pd.DataFrame) -> dict[str, dict[str, float]]:
    exact = measurements[measurements["head"].isin(HEADS) & (measurements["relation"] == "=")]
    found = {}
    for head, rows in exact.groupby("head"):
        measured = rows.groupby("structure")["value"].mean()
        errors = weights.run(_graphs(measured.index))[:, PROPERTIES.index(head)] - measured
        rmse, mae = np.sqrt(np.mean(errors**2)), errors.abs().mean()
        found[head] = {"n": len(errors), "rmse": round(float(rmse), 3), "mae": round(float(mae), 3)}
    return found


def build(corpus: Corpus, members: Sequence[training.Settings], folder: Path) -> None:
    """Train each member on the corpus, and only then write them to `folder`, the last first."""
    graphs, targets = _graphs(corpus.low.index), training.Targets(corpus.low, corpus.high)
    networks: list[Network] = []
    for number, settings in enumerate(members, 1):
        log.info("Network %d of %d, on %d structures", number, len(members), len(graphs))
        with lock(checkpoint := checkpoint_of(corpus, members[:number])):
            networks.append(training.fit(graphs, targets, settings, checkpoint, networks))
    sample = graphs[:: len(graphs) // _SAMPLE + 1]
    parts = export.published(networks[::-1], targets, sample, EMBEDDING)
    files = [export.to_onnx(part, sample[:4]) for part in parts]
    folder.mkdir(parents=True, exist_ok=True)
    for number, content in enumerate(files):
        (folder / network_file(number)).write_bytes(content)
    _write_keys(corpus.measurements, folder / KEYS)
    checksum = hashlib.sha256(b"".join([*files, (folder / KEYS).read_bytes()])).hexdigest()
    manifest = {
        "format": FORMAT,
        "checksum": checksum,
        "key_version": KEY_VERSION,
        "networks": [asdict(settings) for settings in members[::-1]],
        "structures": len(graphs),
        "measurements": corpus.measurements["head"].value_counts().to_dict(),
        "excluded": corpus.excluded,
        "embedding": EMBEDDING,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest))
    manifest["validation"] = validation_errors(Weights(folder), corpus.validation)
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n")
