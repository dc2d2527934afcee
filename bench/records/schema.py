"""What `record.json` holds. A change that old records do not satisfy needs a new version."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from bench.dataset import DataRef, TaskInfo
from bench.scoring import Scores

SCHEMA_VERSION = 2


class Leaks(BaseModel):
    """What the audit found between training and test molecules. `bench data audit` lists them."""

    overlap_ids: list[str] = []  # test molecules that are also in the training set
    n_near_neighbours: int = 0  # pairs with the same formula and a similar structure
    removed: dict[str, int] = {}  # by borrowed training set: rows that held a test compound

    @property
    def n_overlap(self) -> int:
        return len(self.overlap_ids)


class OutsideData(BaseModel):
    """Weights that the run brought with it."""

    name: str
    n_compounds: int
    overlap_ids: list[str] = []  # test molecules that they saw: with any, the run is not ranked


class Trial(BaseModel):
    resample: int | None  # None for the search before the final fit
    number: int
    params: dict[str, Any]
    state: Literal["complete", "pruned", "failed"]
    rmse: float | None  # by cross-validation on training rows


class Resample(BaseModel):
    scores: Scores  # on the held-out training rows, without intervals
    tuned: dict[str, Any] = {}


class Validation(BaseModel):
    splits_hash: str  # equal for runs that held out the same rows, and so can be paired
    resamples: list[Resample]


class Run(BaseModel):
    command: str  # reproduces the run
    config: dict[str, Any]  # resolved, with each `_target_` under the inert key `class`
    pairing_key: str  # the identity without data, code, versions or seed
    settings: dict[str, Any] = {}  # what departs from the YAML files, as in `model.max_depth`
    about: dict[str, dict[str, str]] = {}  # `title` and `summary`, of `model` and of each block
    fit_key: str
    code_hash: str
    seed: int
    search: str
    protocol: str
    budget: str  # in words, as in "nested, 10 of 50 resamples; grid, 12 points"
    versions: dict[str, str]
    hardware: dict[str, Any]
    seconds: dict[str, float]  # wall time of `features`, `validation`, `search`, `fit`, `predict`
    cpu_seconds: float  # of validation, search and fit: the cost, whatever else the machine did
    peak_memory_mb: float
    audit: Leaks
    outside_data: list[OutsideData] = []
    unseen: Scores | None = None  # if some test molecules were seen: the scores on the others
    checksums: dict[str, str] = {}  # SHA-256 of the record's CSV files
    excluded: dict[str, str] = {}  # training ids that the fit could not use, and why
    tuned: dict[str, Any] = {}
    trials: list[Trial] = []
    validation: Validation | None = None
    notes: dict[str, Any] = {}  # the model's own


class Declaration(BaseModel):
    """What an outside entry says of itself, and what was checked of it."""

    method: str = ""
    training_data: str = ""
    notes: str = ""
    source: str = ""  # the publication, for a printed figure or a challenge entry
    n_overlap: int | None = None  # test molecules among the training structures, if counted
    overlap_ids: list[str] = []
    unseen: Scores | None = None  # on the other test molecules
    split: DataRef | None = None  # the training set that goes with the test set and `mean_baseline`
    overlap_ruled_out: bool = False  # declared, or counted: no test molecule was trained on
    copies_labels: bool = False  # such an entry is shown, and not ranked


class Record(BaseModel):
    schema_version: int = SCHEMA_VERSION
    run_id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")  # names the record's folder
    name: str
    kind: Literal["run", "submission", "challenge"]
    created: str  # UTC, ISO 8601
    task: TaskInfo
    test: DataRef
    train: DataRef | None = None
    featurizer: str | None = None
    model: str | None = None
    caveats: list[str] = []
    scores: Scores
    subsets: dict[str, Scores] = {}
    mean_baseline: Scores | None = None  # of predicting the training mean
    run: Run | None = None
    declaration: Declaration | None = None

    @property
    def seen_ids(self) -> list[str]:
        """The test molecules that the entry is known to have learned from."""
        if self.run is None:
            return self.declaration.overlap_ids if self.declaration else []
        by_weights = (weights.overlap_ids for weights in self.run.outside_data)
        return sorted(set(self.run.audit.overlap_ids).union(*by_weights))

    @property
    def unseen(self) -> Scores | None:
        """The scores on the test molecules that are not among `seen_ids`, if there are both."""
        source = self.run or self.declaration
        return source.unseen if source else None


class Attempt(BaseModel):
    """What came of the last try at one pairing and seed. The gate judges these."""

    schema_version: int = SCHEMA_VERSION
    pairing_key: str
    seed: int
    name: str = ""
    task: str = ""
    created: str = ""
    command: str = ""
    status: Literal["done", "unfinished", "skipped", "unavailable", "failed"] = "unfinished"
    run_id: str | None = None  # if done: the record, whether made then or before
    cause: str = ""
