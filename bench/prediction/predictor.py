"""One output row for each input row, batch by batch."""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from bench.chem.parse import parse_smiles
from bench.chem.similarity import nearest, packed_fingerprints
from bench.data.reading import ReadOptions, read_table
from bench.data.writing import check_output, csv_text, output
from bench.features import Features
from bench.prediction.calibration import FEWEST_ROWS, calibration_of
from bench.prediction.inputs import as_inputs, molecules_of
from bench.runs.restore import FittedRun, restore
from bench.runtime import workers

log = logging.getLogger(__name__)
BATCH_ROWS = 2000
COLUMNS = [
    *("id", "smiles", "prediction", "lower", "upper"),
    *("similarity", "nearest", "out_of_domain", "reason"),
]


def _predict_each(run: FittedRun, X: Features) -> pd.DataFrame:
    """Halves a batch that fails, until the molecules at fault stand alone."""
    run.model()  # a model that cannot be loaded is no molecule's fault
    try:
        return run.predict(X)
    except Exception as error:  # a user's model may raise anything
        if len(X) == 1:
            return pd.DataFrame({"reason": f"the model failed: {error}"}, X.rows.index)
    half = len(X) // 2
    return pd.concat([_predict_each(run, X[:half]), _predict_each(run, X[half:])])


def _fault_of(smiles: str) -> str:
    try:
        parse_smiles(smiles)
    except ValueError as fault:
        return str(fault)
    return ""


class Predictor:
    """A finished run with its calibration. `Predictor(restore(run_id, results))`."""

    def __init__(self, run: FittedRun) -> None:
        self.run = run
        self.calibration = calibration_of(run)
        if math.isnan(self.calibration.half_width):
            log.warning("There are no intervals: they need %d training compounds.", FEWEST_ROWS)
        excluded = run.record.run.excluded if run.record.run else {}
        training = run.fit.train.rows["smiles"].drop(list(excluded), errors="ignore")
        self._training_ids, self._fingerprints = training.index, packed_fingerprints(training)

    def predict(self, smiles: Sequence[str]) -> pd.DataFrame:
        """The table that `bench predict` writes, with the ids 1, 2, 3 and so on."""
        ids = [str(number) for number in range(1, len(smiles) + 1)]
        molecules = pd.DataFrame({"id": ids, "smiles": list(smiles), "problem": ""}, dtype="str")
        parts = list(self.batches(molecules, own_ids=False))
        return pd.concat(parts) if parts else pd.DataFrame(columns=COLUMNS)

    def batches(self, molecules: pd.DataFrame, own_ids: bool = True) -> Iterator[pd.DataFrame]:
        """`molecules` is as `Table.molecules` gives it. Each batch keeps its part of the index."""
        inputs = as_inputs(molecules if own_ids else molecules.assign(id=""), self.run.benchmark)
        with tqdm(total=len(molecules), desc="Predicting", unit="mol", disable=None) as progress:
            for start in range(0, len(molecules), BATCH_ROWS):
                part = slice(start, start + BATCH_ROWS)
                rows = molecules.iloc[part]
                answers = self._answers(inputs.iloc[part]).set_axis(rows.index)
                answers["reason"] = rows["problem"].where(rows["problem"] != "", answers["reason"])
                yield answers.assign(id=rows["id"], smiles=rows["smiles"])[COLUMNS]
                progress.update(len(rows))

    def _answers(self, inputs: pd.DataFrame) -> pd.DataFrame:
        faults = inputs["smiles"].map(_fault_of)
        features, failures = self.run.featurize(inputs[faults == ""], keep=False)
        predicted = workers.call(_predict_each, self.run, features) if len(features) else None
        answers = pd.DataFrame(predicted).reindex(inputs.index)
        answers = answers.assign(**self._neighbours(inputs.loc[faults == "", "smiles"]))
        reach = self.calibration.half_width * self.calibration.scale(answers)
        answers = answers.reindex(columns=COLUMNS)
        for column, sign in (("lower", -1), ("upper", 1)):
            answers[column] = [float(f"{end:.9g}") for end in answers["prediction"] + sign * reach]
        answers["reason"] = answers["reason"].astype("str").fillna(failures).fillna(faults)
        return answers

    def _neighbours(self, smiles: "pd.Series[str]") -> dict[str, pd.Series]:
        similarity, position = nearest(packed_fingerprints(smiles), self._fingerprints)
        outside = similarity < self.calibration.domain_limit
        return {
            "similarity": pd.Series(np.round(similarity, 4), smiles.index),
            "nearest": pd.Series(self._training_ids[position], smiles.index),
            "out_of_domain": pd.Series(outside, smiles.index, dtype="boolean"),
        }


def predict_file(
    run_id: str,
    path: Path,
    out: Path | None,
    results: Path = Path("results"),
    options: ReadOptions | None = None,
    config_dir: Path | None = None,
) -> Counter[str]:
    """Write the predictions to `out`. Returns the counts `rows`, `predicted` and `outside`."""
    check_output(out, path)
    table = read_table(path, options)
    table.molecules()  # a missing column is told before any fit
    counts: Counter[str] = Counter()
    run = restore(run_id, results, config_dir)
    molecules = molecules_of(table, run.benchmark)
    own_ids = table.has_ids
    del table
    with output(out) as file:
        for batch in Predictor(run).batches(molecules, own_ids):
            file.write(csv_text(batch, header=not counts))
            valued = batch[batch["prediction"].notna()]
            outside = int(valued["out_of_domain"].sum())
            counts.update(rows=len(batch), predicted=len(valued), outside=outside)
    log.info(
        "Predicted %(predicted)d of %(rows)d rows, in %(unit)s; %(outside)d are out of domain.",
        {**counts, "unit": run.record.task.unit},
    )
    if missing := counts["rows"] - counts["predicted"]:
        log.warning("Rows without a value: %d. See the column `reason`.", missing)
    return counts
