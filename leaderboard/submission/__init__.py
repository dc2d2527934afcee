"""Scoring a file of predictions, and entering it on the board."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bench import catalog, records
from bench.data.reading import ReadOptions, read_table
from bench.dataset import Dataset
from bench.errors import InputError
from bench.records.schema import Declaration, Record
from bench.runtime import cache
from bench.scoring import join, score, score_mean, score_unseen

from .matching import read_submitted
from .suspicions import copied_labels, wrong_unit

_LONGEST_NAME = 80


@dataclass(frozen=True)
class Scored:
    record: Record
    predictions: pd.DataFrame


def _overlap(training_file: Path | pd.DataFrame, test: Dataset) -> tuple[list[str], int]:
    """The test ids among the training structures, and how many of those could not be read."""
    from bench.chem.identity import loose_keys, same_compounds

    table = read_table(training_file)
    smiles = table.molecules()["smiles"]
    unreadable = loose_keys(smiles).str.startswith("unreadable-")
    if unreadable.all():
        raise InputError(f"{table.path} holds no structure that can be read.")
    seen = {test.rows.index[at] for at, _ in same_compounds(test.rows["smiles"], smiles)}
    return sorted(seen), int(unreadable.sum())


def score_file(
    path: Path | pd.DataFrame,
    task: str,
    train: str | None = None,
    *,
    training_file: Path | pd.DataFrame | None = None,
    options: ReadOptions | None = None,
    config_dir: Path | None = None,
) -> Scored:
    """Score a file, and write nothing. What looks wrong with it is in the record's caveats."""
    info, test = catalog.load_test(task, train, config_dir)
    predictions = read_submitted(path, test, options)
    paired = join(predictions, test)
    values = paired["value"].to_numpy(), paired["prediction"].to_numpy(), info
    copied = copied_labels(*values)
    caveats = [found for found in (copied, wrong_unit(*values)) if found]
    declaration = Declaration(copies_labels=bool(copied))
    if training_file is not None:
        seen, unreadable = _overlap(training_file, test)
        declaration.n_overlap, declaration.overlap_ids = len(seen), seen
        declaration.overlap_ruled_out = not seen and not unreadable
        declaration.unseen = score_unseen(predictions, test, info, seen)
        if seen:
            caveats.append(f"trained on {len(seen):,} of the {len(test.rows):,} test molecules")
        if unreadable:
            caveats.append(f"{unreadable:,} of its training structures could not be checked")
    scores, subsets = score(predictions, test, info)
    record = Record(
        run_id="unsubmitted",
        name=path.name if isinstance(path, Path) else "predictions",
        kind="submission",
        created=records.now(),
        task=info,
        test=test.ref,
        caveats=caveats,
        scores=scores,
        subsets=subsets,
        declaration=declaration,
    )
    return Scored(record, predictions)


def submit(
    scored: Scored,
    results: Path,
    name: str,
    *,
    method: str,
    training_data: str,
    notes: str = "",
    source: str = "",
    train: str | None = None,
    config_dir: Path | None = None,
) -> Record:
    """Store a scored file as an entry. The same submission twice is one entry."""
    if not (name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
        raise InputError(f"An entry's name is one line of 1 to {_LONGEST_NAME} characters.")
    if not (method.strip() and training_data.strip()):
        raise InputError("A submission must declare its --method and its --training-data.")
    draft = scored.record
    benchmark = catalog.load_benchmark(draft.task.name, train, config_dir)
    if benchmark.test.ref != draft.test:
        raise InputError(f"The file was scored on {draft.test.label}: give the same `train`.")
    stated = {"method": method, "training_data": training_data, "notes": notes, "source": source}
    assert draft.declaration
    declaration = draft.declaration.model_copy(update=stated | {"split": benchmark.train.ref})
    identity = cache.digest(
        name, stated, declaration.overlap_ids, declaration.n_overlap, draft.test.hash,
        scored.predictions.to_csv(lineterminator="\n"),
    )  # fmt: skip
    stem = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:32] or "submission"
    record = draft.model_copy(
        update={
            "run_id": f"{stem}-{identity[:12]}",
            "name": name.strip(),
            "declaration": declaration,
            "mean_baseline": score_mean(benchmark.train, benchmark.test, draft.task),
        }
    )
    if (results / record.run_id).exists():
        return records.read_record(results / record.run_id)
    records.write_record(results, record, scored.predictions)
    return record
