"""The one place that sets up TensorFlow. Import `tf` and `keras` from here.

Importing this module takes seconds, so only code that runs in a worker does. Import GPflow and
DeepChem through `require`, which keeps their start-up chatter out of the log.
"""

import importlib
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from bench.errors import MissingExtra
from bench.runtime.workers import thread_count

os.environ["TF_USE_LEGACY_KERAS"] = "1"  # DeepChem and GPflow are written for Keras 2
os.environ["TF_NUM_INTRAOP_THREADS"] = str(thread_count())
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# A GPU adds in no fixed order, so the same seed would give other predictions.
os.environ.setdefault("CUDA_VISIBLE_DEVICES", "-1")


@contextmanager
def _silence() -> Iterator[None]:
    """TensorFlow's C++ writes to the descriptor itself, before it reads its log level."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with tempfile.TemporaryFile() as sink, redirect_stdout(io.StringIO()):
            os.dup2(sink.fileno(), 2)
            yield
    finally:
        sys.stderr.flush()
        os.dup2(saved, 2)
        os.close(saved)


def require(module: str) -> Any:
    """A module of the `deep` extra, imported quietly."""
    try:
        with _silence():
            return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtra(f"The module {error.name}", "deep") from error


tf = require("tensorflow")
keras = require("tf_keras")


def seed_everything(seed: int) -> None:
    """Forget earlier networks, and seed Python, NumPy, TensorFlow and Keras."""
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
