"""One page on a finished run's model. It reads training labels, and never a test label."""

import math
from collections.abc import Sequence
from pathlib import Path

from bench.errors import InputError
from bench.explain.counterfactuals import add_counterfactuals
from bench.explain.examples import contrasting_family, given_examples
from bench.explain.graphs import add_atom_maps, add_embedding
from bench.explain.held_out import hold_out
from bench.explain.importance import add_importance
from bench.explain.learning_curve import add_learning_curve
from bench.explain.shuffling import choose_targets
from bench.reports.folder import default_folder, replaceable_files
from bench.reports.report import Report
from bench.runs.restore import restore
from bench.runtime import workers

_KIND = "explanation"


def explain(
    run_id: str,
    smiles: Sequence[str] = (),
    *,
    shift: float | None = None,
    molecules: int = 150,
    seed: int = 0,
    results: Path = Path("results"),
    out: Path | None = None,
    config_dir: Path | None = None,
) -> Path:
    """Explain a run, and its predictions for `smiles`. Returns the page."""
    if shift is not None and not 0 < shift < math.inf:
        raise InputError(f"--shift must be above 0, and is {shift}")
    if molecules < 0:
        raise InputError(f"--molecules must be 0 or more, and is {molecules}")
    examples = given_examples(smiles)
    if out:
        replaceable_files(out, _KIND)  # before a refit that may take long
    run = restore(run_id, results, config_dir)
    record = run.record
    report = Report(
        out or default_folder(results, f"explain-{record.run_id}"),
        kind=_KIND,
        title=f"Explaining {record.name}",
        task=record.task.name,
        run_id=record.run_id,
        trains=run.fit.train.name.split("+"),
        own_molecules=bool(examples),
    )
    chosen = "those given" if examples else "similar training molecules whose values lie far apart"
    report.text(
        f"Run {record.run_id}, on {record.task.title}. No test label is used on this page. "
        f"The molecules that it draws are {chosen}."
    )
    examples = examples or contrasting_family(run.fit.train.rows, seed)
    learns = run.fit.traits.learns
    targets = workers.call(choose_targets, run, seed) if learns else []
    held = hold_out(run, targets, seed) if learns else None
    add_learning_curve(report, run, held)
    add_importance(report, run, held, targets)
    add_atom_maps(report, run, examples)
    add_embedding(report, run, seed)
    add_counterfactuals(report, run, examples, shift or 2 * record.task.tolerance, molecules, seed)
    return report.write()
