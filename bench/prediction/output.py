"""A table's predictions as CSV, written batch by batch."""

import logging
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from bench.data.reading import Table
from bench.data.writing import csv_text, output
from bench.errors import BenchError
from bench.prediction.calibration import FEWEST_ROWS
from bench.prediction.model import SavedModel

log = logging.getLogger(__name__)


def write_predictions(model: SavedModel, table: Table, out: Path | None, unit: str | None) -> None:
    """One row for each of the table's. If none has a value, they are written and then it fails."""
    shown, total = model.unit(unit).name, len(table.cells)
    reasons: Counter[str] = Counter()
    outside = 0
    progress = tqdm(total=total, desc="Predicting", unit="mol", disable=None, delay=2)
    with output(out) as file, progress:
        for batch in model.batches(table, unit):
            file.write(csv_text(batch, header=not reasons))
            reasons.update(batch["reason"])
            outside += int(batch["out_of_domain"].sum())
            progress.update(len(batch))
    if not (predicted := reasons.pop("", 0)):
        commonest = "".join(f" The commonest reason: {why}." for why, _ in reasons.most_common(1))
        raise BenchError(f"None of the {total} rows could be predicted.{commonest}")
    domain = "" if model.domain.fingerprints is None else f"; {outside} are out of domain"
    log.info("Predicted %d of %d rows, in %s%s.", predicted, total, shown, domain)
    if model.about.description:
        log.info("%s", model.about.description)
    if reasons:
        log.warning("Rows without a value: %d. See the column `reason`.", total - predicted)
    if not model.about.calibration.n_errors:
        log.warning(
            "There are no intervals: they need %d training compounds to hold out.", FEWEST_ROWS
        )
