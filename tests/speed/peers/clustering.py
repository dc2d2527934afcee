"""Runs in the peers' own environment: python clustering.py PEER FOLDER CORES.

Prints the seconds from fingerprints in memory to the answer, and a count that describes it.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np


def bblean(folder, _cores):
    from bblean import BitBirch

    packed = np.load(folder / "packed.npy").view(np.uint8)
    return lambda: len(set(BitBirch(threshold=0.4).fit(packed).get_assignments()))


def fpsim2(folder, cores):
    from FPSim2 import FPSim2Engine
    from FPSim2.io import create_db_file

    numbered = [(text, n) for n, text in enumerate((folder / "smiles.txt").read_text().split())]
    file = str(folder / "fingerprints.h5")
    create_db_file(numbered, file, "smiles", "Morgan", {"radius": 2, "fpSize": 1024})
    engine = FPSim2Engine(file)
    return lambda: engine.symmetric_distance_matrix(0.4, n_workers=cores).nnz // 2


if __name__ == "__main__":
    work = {"bblean": bblean, "fpsim2": fpsim2}[sys.argv[1]](Path(sys.argv[2]), int(sys.argv[3]))
    start, cpu = time.perf_counter(), time.process_time()
    count = work()
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    print(json.dumps({"peer_seconds": seconds, "peer_cpu": cpu, "peer_count": count}))
