"""The `.qspr` file: a zip archive of `model.json`, `fitted/` and `domain/`."""

import json
import logging
import platform
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd

from bench.errors import BenchError, InputError
from bench.prediction import state, trust
from bench.prediction.about import FORMAT, VERSION, About
from bench.prediction.domain import Domain
from bench.prediction.fitted import Configs, Fitted, Lazy, loaded
from bench.prediction.model import SavedModel
from bench.runtime.limits import require_memory
from bench.runtime.storage import whole_file

log = logging.getLogger(__name__)
SUFFIX = ".qspr"
_ABOUT = "model.json"
# Made up, so that the known predictions name nobody's molecules.
_PROBES = (
    "CC(F)COc1ccc(C(=O)NCC#N)cc1Cl",
    "OC(=O)CC1CCN(Cc2sccc2C)CC1F",
    "CCC(O)C(C)CCN(C)S(=O)(=O)c1cncc(Br)c1",
)
_PROBE_INPUT = 400.0  # for whatever the task supplies
_DRIFT = 1e-3  # of the task's tolerance: another processor rounds a network's sums otherwise
_LIBRARIES = ("qspr-bench", "rdkit", "numpy", "scikit-learn", "lightgbm")
# Where estimators keep training rows: scikit-learn's, and those that say so.
_ROW_ATTRIBUTES = {"support_vectors_", "_fit_X", "X_train_", "X_fit_", "holds_training_rows"}


def check_destination(path: Path) -> None:
    if path.suffix != SUFFIX or path.is_dir():
        raise InputError(f"A saved model is a file whose name ends in {SUFFIX}, unlike {path}.")


def _versions() -> dict[str, str]:
    found = {"python": ".".join(platform.python_version_tuple()[:2])}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[library] = metadata.version(library)
    return found


def _probe(model: SavedModel, smiles: list[str]) -> pd.DataFrame:
    rows = pd.DataFrame({"smiles": smiles}, [f" probe {n}" for n in range(len(smiles))])
    supplied = dict.fromkeys(model.about.task.supplies, _PROBE_INPUT)
    return model.values(rows.assign(**supplied)).set_axis(smiles)


def _holds_rows(item: Any, n_train: int) -> bool:
    """Whether this is known to keep training rows, or has an entry for each of them."""
    if isinstance(item, list | dict):
        return len(item) == n_train and all(isinstance(entry, str | float) for entry in item)
    names = {*getattr(item, "__dict__", ()), *dir(type(item))}
    return bool(names & _ROW_ATTRIBUTES) or getattr(item, "shape", ())[:1] == (n_train,)


def _pack(fitted: Fitted, configs: Configs, n_train: int) -> tuple[state.Files, Configs, list[str]]:
    """The fitted objects as files, the configs that stay configs, and what to say of both."""
    whole = {
        name: each
        for name, each in fitted.featurizers_of(configs).items()
        if configs[name] is None or trust.foreign_code(configs[name])
    }
    estimator = copy(fitted.estimator)
    vars(estimator).pop("out_of_fold_", None)  # all but the training labels, and of no more use
    objects = {"estimator": estimator, "featurizers": whole}
    files, notes = state.dumps(objects, fitted.secrets), []
    kept = {name: None if name in whole else config for name, config in configs.items()}
    texts = [repr(kept).encode(), *(data for name, data in files.items() if ".npy" not in name)]
    for value, written in fitted.secrets.items():
        if (
            len(value) > 3
            and re.search("[A-Za-z]", value)
            and any(value.encode() in text for text in texts)
        ):
            raise InputError(
                f"The file would hold the value of {written} in clear. If that is no secret, "
                "give the value itself; otherwise let the model's code read the environment."
            )
    strings = (item for item in trust.members(objects) if isinstance(item, str))
    if read := sorted({fitted.secrets[text] for text in strings if text in fitted.secrets}):
        notes.append(f"It reads {', '.join(read)} on loading, so it loads only with --trust.")
    if any(name.endswith(state.PICKLE) for name in files):
        notes.append("It holds code that is not built in, as a pickle: it loads only with --trust.")
    elif code := trust.foreign_code(objects):
        notes.append(f"It loads only with --trust, because of {code}.")
        notes.append("What that program stored is in the file, and may include training rows.")
    if any(_holds_rows(item, n_train) for item in trust.members(objects)):
        notes.append(
            "This model cannot work without its training rows: the file holds their features and "
            "labels, or values from which those follow."
        )
    return files, kept, notes


def _notes(model: SavedModel, known: dict[str, float]) -> Iterator[str]:
    about = model.about
    if about.all_data:
        yield "It was fitted on the training and test rows, so it has no test score of its own."
    if not about.calibration.n_errors:
        yield "It gives no intervals: too few training compounds could be held out."
    if model.domain.fingerprints is not None:
        yield (
            "For the domain check it holds the ids and fingerprints of its training molecules, "
            "from which structures can be guessed. --no-fingerprints leaves them out."
        )
    if not known:
        yield (
            "Its features are looked up in data that is not in the file, so it needs that data, "
            "and has no known predictions to check."
        )


def write(model: SavedModel, path: Path) -> Path:
    """Write the file whole or not at all, and only if it loads again."""
    check_destination(path)
    about = model.about
    fitted, configs, notes = model.ask(_pack, about.featurizers, about.n_train)
    known = _probe(model, list(_PROBES))["prediction"].dropna().to_dict()
    notes += _notes(model, known)
    changes = {"featurizers": configs, "known": known, "notes": notes, "versions": _versions()}
    files = {_ABOUT: about.model_copy(update=changes).model_dump_json(indent=1).encode()}
    for folder, part in (("fitted", fitted), ("domain", state.dumps(vars(model.domain)))):
        files |= {f"{folder}/{name}": data for name, data in part.items()}
    with whole_file(path) as draft:
        with zipfile.ZipFile(draft, "w") as archive:
            for name, data in files.items():  # a bare ZipInfo has no date, so the bytes repeat
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        _opened(files, path, trusted=True)
    for note in notes:
        log.info("%s: %s", path.name, note)
    return path


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except trust.NeedsTrust as code:
        raise InputError(
            f"{path} would run code that is not built in ({code}). "
            "If you trust whoever made it, add --trust (in Python, trust=True)."
        ) from None
    except BenchError:
        raise
    except ImportError as error:
        raise InputError(f"{path} needs a module that is not installed: {error}") from error
    except Exception as error:  # no library here has one error for damaged input
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"{path} is damaged, or is no saved model ({cause}).") from error


def _unpack(files: state.Files, path: Path, trusted: bool) -> Fitted:
    with _refusing(path):
        secrets: dict[str, str] = {}
        return Fitted(**state.loads(files, trusted, secrets), secrets=secrets)


def _within(files: state.Files, folder: str) -> state.Files:
    prefix = f"{folder}/"
    return {n.removeprefix(prefix): data for n, data in files.items() if n.startswith(prefix)}


def _about(text: bytes, path: Path) -> About:
    values = json.loads(text)
    if values["format"] != FORMAT:
        raise ValueError(f"its format is {values['format']!r}")
    if values["version"] > VERSION:
        raise InputError(
            f"{path} is in version {values['version']} of the format, and this qspr-bench reads "
            f"up to version {VERSION}. Upgrade qspr-bench."
        )
    return About.model_validate(values)


def _check(model: SavedModel, path: Path) -> None:
    about = model.about
    model.ask(loaded)
    if not about.known:
        return
    found = _probe(model, list(about.known))
    drift = (found["prediction"] - pd.Series(about.known)).abs()
    if not (drift <= _DRIFT * about.task.tolerance).all():
        changed = [
            f"{library} {about.versions[library]} (here {now})"
            for library, now in _versions().items()
            if about.versions.get(library, now) != now
        ]
        cause = f"It was written with {', '.join(changed)}" if changed else "It may be damaged"
        symptom = found["reason"].max() or f"they are off by {drift.max():.3g} {about.task.unit}"
        raise InputError(f"{path} does not repeat its known predictions: {symptom}. {cause}.")


def _opened(files: state.Files, path: Path, trusted: bool) -> SavedModel:
    with _refusing(path):
        about = _about(files[_ABOUT], path)
        if not trusted and (code := trust.foreign_code(about.featurizers)):
            raise trust.NeedsTrust(code)
        python = about.versions.get("python")
        pickled = any(name.endswith(state.PICKLE) for name in files)
        if trusted and pickled and python != _versions()["python"]:
            raise InputError(f"{path} holds compiled code, which needs Python {python}.")
        fitted = Lazy(partial(_unpack, _within(files, "fitted"), path, trusted))
        model = SavedModel(about, fitted, Domain(**state.loads_plain(_within(files, "domain"))))
        _check(model, path)
    return model


def read(path: Path, trusted: bool = False) -> SavedModel:
    """The model in a file, once it has repeated its known predictions."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    with file, _refusing(path), zipfile.ZipFile(file) as archive:
        require_memory(3 * sum(member.file_size for member in archive.infolist()), str(path))
        files = {name: archive.read(name) for name in archive.namelist()}  # checks each CRC
    return _opened(files, path, trusted)
