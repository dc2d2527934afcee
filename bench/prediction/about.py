"""What a saved model says of itself: the `model.json` of a `.qspr` file."""

from typing import Any

from pydantic import BaseModel

from bench.dataset import DataRef, TaskInfo
from bench.prediction.calibration import Calibration

FORMAT, VERSION = "qspr", 1


class About(BaseModel, frozen=True):
    format: str = FORMAT
    version: int = VERSION  # a change that older files do not satisfy needs a new one
    name: str
    description: str = ""  # what its columns mean, where the task does not say it all
    run_id: str | None = None
    task: TaskInfo
    train: DataRef | None = None  # of the run
    test: DataRef | None = None
    all_data: bool = False  # fitted on the test rows too, so that it has no test score of its own
    scores: dict[str, float] | None = None  # on `test`
    n_train: int = 0
    settings: dict[str, Any] = {}  # of the estimator, to read: nothing is built from them
    # In the order of their blocks. None for one that is among the fitted objects.
    featurizers: dict[str, dict[str, Any] | None] = {}
    calibration: Calibration = Calibration()
    isolated: bool = False  # runs in a worker, as it loads a framework or a user's code
    notes: list[str] = []  # what a person should know before passing the file on
    known: dict[str, float] = {}  # predictions by SMILES, which loading must repeat
    versions: dict[str, str] = {}  # of Python and the libraries that wrote the file
