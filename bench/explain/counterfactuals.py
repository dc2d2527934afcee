"""Small changes that move a prediction far (Wellawatte et al. 2022, as Conn et al. use them)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bench.analysis.study import sample
from bench.clustering.butina import butina_labels
from bench.explain.examples import as_new_molecules
from bench.explain.fragments import add_fragment_summary
from bench.explain.mutations import MOST_MUTATIONS, close_mutants
from bench.reports.drawing import Drawing
from bench.reports.report import Report
from bench.runs.restore import FittedRun
from bench.runtime import workers

_MUTANTS_OF_EXAMPLE, _MUTANTS_FOR_SUMMARY = 200, 30
_DRAWN_EACH_WAY = 2


@dataclass(frozen=True)
class Search:
    originals: pd.Series  # the prediction, by SMILES
    tried: pd.DataFrame  # `original`, `smiles`, `mutations`, `similarity`, `prediction`, `change`
    failures: dict[str, str]  # of molecules without features

    def counterfactuals(self, shift: float) -> pd.DataFrame:
        """Those that move the prediction by `shift` or more, most similar first."""
        moved = self.tried[self.tried["change"].abs() >= shift]
        return moved.sort_values(["original", "similarity"], ascending=[True, False])


def _predict(run: FittedRun, smiles: list[str]) -> tuple[pd.Series, dict[str, str]]:
    rows = as_new_molecules(smiles)
    answers = run.model.values(rows).set_axis(rows["smiles"])
    return answers["prediction"].dropna(), answers["reason"][answers["reason"] != ""].to_dict()


def _close_mutants(job: tuple[str, int, int]) -> pd.DataFrame:
    return close_mutants(*job)


def search(run: FittedRun, wanted: Mapping[str, int], seed: int) -> Search:
    """Predict up to so many mutants of each molecule."""
    originals, failures = _predict(run, list(wanted))
    jobs = [(original, count, seed) for original, count in wanted.items()]
    made = dict(zip(wanted, workers.spread(_close_mutants, jobs), strict=True))
    tried = pd.concat(made, names=["original"]).reset_index(0).reset_index(drop=True)
    predictions, lost = _predict(run, list(tried["smiles"]))
    tried["prediction"] = predictions.reindex(tried["smiles"]).to_numpy()
    tried["change"] = tried["prediction"] - originals.reindex(tried["original"]).to_numpy()
    return Search(originals, tried.dropna(), failures | lost)


def _closest_of_each_kind(found: pd.DataFrame) -> pd.DataFrame:
    """The most similar member of each cluster, so that those shown differ from one another."""
    if found.empty:
        return found
    first = np.unique(butina_labels(found["smiles"], cutoff=0.4), return_index=True)[1]
    return found.iloc[np.sort(first)[:_DRAWN_EACH_WAY]]


def _add_example(
    report: Report, run: FittedRun, original: str, value: float, found: pd.DataFrame
) -> None:
    drawings = [Drawing(original, "The molecule")]
    counts = []
    for word, side in (("raise", found["change"] > 0), ("lower", found["change"] < 0)):
        counts.append(f"{side.sum()} {word} it")
        drawings += [
            Drawing(row.smiles, f"{row.change:+.3g} (similarity {row.similarity:.2f})")
            for row in _closest_of_each_kind(found[side]).itertuples()
        ]
    prediction = f"{value:.4g} {run.record.task.unit}".strip()
    caption = f"{original} is predicted at {prediction}. Counterfactuals: {', '.join(counts)}."
    report.molecules(caption, drawings)


def add_counterfactuals(
    report: Report, run: FittedRun, examples: list[str], shift: float, molecules: int, seed: int
) -> None:
    report.section("Counterfactuals")
    if lookups := [name for name, about in run.fit.about.items() if about.style == "lookup"]:
        reason = f"a new structure has no entry in the looked-up features ({', '.join(lookups)})"
        return report.not_applicable(reason)
    background = list(sample(run.fit.train.rows, molecules, seed)["smiles"])
    wanted = dict.fromkeys(background, _MUTANTS_FOR_SUMMARY)
    result = search(run, wanted | dict.fromkeys(examples, _MUTANTS_OF_EXAMPLE), seed)
    found = result.counterfactuals(shift)
    amount = f"{shift:g} {run.record.task.unit}".strip()
    report.text(
        f"A counterfactual differs from a molecule by up to {MOST_MUTATIONS} mutations of its "
        f"SELFIES, and its prediction differs by {amount} or more. Of {len(result.tried):,} "
        f"mutants, {len(found):,} are such. They show what the model believes; nobody has checked "
        "that they can be made, or that the model is right about them."
    )
    if result.failures:
        reason = next(iter(result.failures.values()))
        report.text(f"{len(result.failures):,} molecules have no features (as in {reason}).")
    for original in dict.fromkeys(examples):
        if (result.tried["original"] == original).any():
            own = found[found["original"] == original]
            _add_example(report, run, original, result.originals[original], own)
        else:
            report.text(f"{original}: SELFIES cannot write it, or its mutants have no features.")
    report.table("counterfactuals", "Every counterfactual.", found, shown=0)
    # The examples are mutated far more often, and would outvote the rest.
    add_fragment_summary(
        report, found[~found["original"].isin(examples)], len({*background} - {*examples})
    )
