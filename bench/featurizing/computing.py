"""Computing features on all cores, where one molecule may crash or stall its process."""

import json
import os
import signal
import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from rdkit import rdBase

from bench import catalog
from bench.chem.parse import hand_over, try_parse
from bench.errors import InputError
from bench.features import Array
from bench.runtime import workers

# By SMILES: the features, or as text the reason why there are none.
Results = dict[str, Any]
# CPU time, not wall time, so that a busy machine loses no molecule.
CPU_SECONDS_PER_MOLECULE = 120.0
_BATCH = 64


class Lost(str):
    """Why a molecule ended its worker. The next machine may manage it, so it is not cached."""


def as_table(values: Any) -> Array:
    with np.errstate(over="ignore"):
        table = np.array(values, dtype=np.float32)
    table[np.isinf(table)] = np.nan
    return table


def _checked(featurizer: Any, value: Any) -> Any:
    if featurizer.kind == "graph":
        return value
    row = as_table(value) if featurizer.kind == "table" else np.asarray(value)
    if row.shape != (len(featurizer.columns),):
        raise InputError(
            f"{type(featurizer).__name__} gave {row.size} values "
            f"for {len(featurizer.columns)} columns"
        )
    return row


def results_of(
    featurizer: Any, batch: list[str], watch: Callable[[list[str]], Any] = nullcontext
) -> Results:
    """`watch` gives a context for each piece of work, from the molecules that it is about."""
    results: Results = {}
    mols = {}
    with rdBase.BlockLogs():
        for smiles in batch:
            with watch([smiles]):
                mol, results[smiles] = try_parse(smiles)
            if mol is not None:
                mols[smiles] = hand_over(mol, smiles)
        if mols and hasattr(featurizer, "featurize_many"):
            # A ValueError is about one molecule, which is then found below.
            with suppress(ValueError), watch(list(mols)):
                values = featurizer.featurize_many(list(mols.values()))
                rows = [_checked(featurizer, value) for value in values]
                return results | dict(zip(mols, rows, strict=True))
        for smiles, mol in mols.items():
            try:
                with watch([smiles]):
                    results[smiles] = _checked(featurizer, featurizer.featurize(mol))
            except ValueError as error:
                results[smiles] = str(error) or type(error).__name__
    return results


@lru_cache(maxsize=8)
def _featurizer(config: str) -> Any:
    return catalog.build(json.loads(config))


def _compute_batch(config: str, markers: Path, seconds: float, batch: list[str]) -> Results:
    @contextmanager
    def watch(smiles: list[str]) -> Iterator[None]:
        print(json.dumps(smiles), file=begun)
        # Unhandled, this signal ends the process, even from inside a library's C++ loop.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    marker = markers / str(os.getpid())
    with marker.open("w", buffering=1) as begun:
        results = results_of(_featurizer(config), batch, watch)
    marker.unlink()
    return results


def compute(config: catalog.Config, smiles: list[str]) -> Generator[Results]:
    """Results batch by batch. A molecule that ends its worker even alone is `Lost`."""
    waiting = dict.fromkeys(smiles)
    with tempfile.TemporaryDirectory() as folder:
        markers = Path(folder)
        work = partial(_compute_batch, json.dumps(config), markers, CPU_SECONDS_PER_MOLECULE)
        while waiting:
            queue = list(waiting)
            size = min(_BATCH, -(-len(queue) // workers.thread_count()))
            try:
                batches = (queue[start : start + size] for start in range(0, len(queue), size))
                for results in workers.spread(work, batches):
                    for done in results:
                        del waiting[done]
                    yield results
            except workers.WorkerDied:
                notes = [marker.read_text().splitlines() for marker in markers.iterdir()]
                suspects = {
                    s for note in notes if note for s in json.loads(note[-1]) if s in waiting
                }
                if not suspects:
                    raise
                for suspect in sorted(suspects):
                    del waiting[suspect]
                    try:
                        yield from workers.spread(work, [[suspect]])
                    except workers.WorkerDied as death:
                        yield {suspect: Lost(death)}
