"""Saved models: from a `.qspr` file, a finished run, or the package itself."""

import os
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from bench.errors import InputError
from bench.prediction import archive
from bench.prediction.model import SavedModel

if TYPE_CHECKING:
    from bench.scoring import Scores

Place = str | os.PathLike[str]


def _file_of(model: Place) -> Path | None:
    """None for what can only be a run's id."""
    text, path = os.fspath(model), Path(model).expanduser()
    shipped = resources.files("bench.baselines") / "pretrained" / f"{text}{archive.SUFFIX}"
    if isinstance(model, str) and text.isidentifier() and shipped.is_file():
        return Path(str(shipped))
    named = path.suffix == archive.SUFFIX or os.sep in text or not isinstance(model, str)
    return path if named or path.is_file() else None


def load_model(
    model: Place,
    *,
    results: Place = "results",
    trust: bool = False,
    all_data: bool = False,
    config_dir: Place | None = None,
) -> SavedModel:
    """A model with `.predict(smiles)`, `.explain(smiles)` and `.save(path)`.

    Args:
        model: A `.qspr` file, the name of a shipped model, or a run's id (or the start of one).
        results: Where to look for a run, before the reference records.
        trust: Load a file that holds or runs code which is not built in. That code can do
            anything that you can.
        all_data: For a run: fit its recipe again, on the training and test rows together.
        config_dir: For a run of your own model whose fit has left the cache: where its YAML is.

    Raises:
        InputError: If there is no such model, or its file is damaged, is of a later version, or
            does not repeat the predictions that it was saved with.
    """
    if path := _file_of(model):
        if all_data:
            raise InputError(f"Only a run can be fitted again on all data, and {model} is a file.")
        return archive.read(path, trust)
    # A file needs none of what a run does, which is slow to import.
    from bench.runs import calibrating, restore

    where = os.fspath(model), Path(results), Path(config_dir) if config_dir else None
    run = restore.on_all_data(restore.find(*where)) if all_data else restore.restore(*where)
    return calibrating.calibrated(run)


def score_later(model: Place, *, results: Place = "results", trust: bool = False) -> "Scores":
    """A model's scores on the compounds that its data set has gained since it was fitted.

    Args:
        model: A `.qspr` file or a run's id, for a set that has had a later `bench data add`.
        results: Where to look for a run.
        trust: As for `load_model`.
    """
    from bench.prediction.later import score_later_rows

    return score_later_rows(load_model(model, results=results, trust=trust))
