"""Train the network again from the public files, and fit the shipped models on it.

It takes about an hour on one core. After an interruption, it goes on from the last whole epoch.
"""

import argparse
import importlib.util
import sys
from pathlib import Path

from bench.errors import BenchError, MissingExtra
from bench.runtime.logs import log_to_stderr

PACKAGE = Path(__file__).parent


def pretrain(out: Path | None) -> None:
    if not all(map(importlib.util.find_spec, ("torch", "onnx"))):
        raise MissingExtra("Pretraining", "pretrain")
    from bench.tasks.pretraining import load_corpus

    from . import building, shipping

    building.build(load_corpus(), building.MEMBERS, out or PACKAGE / "weights")
    if out is None:
        shipping.ship(PACKAGE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m bench.baselines.pretrained", description=__doc__)
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--install", action="store_true", help="replace the package's files")
    where.add_argument("--out", type=Path, metavar="DIR", help="only write the weights, there")
    log_to_stderr()
    try:
        pretrain(parser.parse_args().out)
    except BenchError as error:
        sys.exit(f"error: {error}")
