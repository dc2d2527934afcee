"""Time and memory of the leak audit at ten times D5697's size, from a cold cache."""

import subprocess
import sys

import pandas as pd

from bench.tasks import melting_open

SCRIPT = """
import resource, sys, pandas as pd
from bench.chem.audit import audit
train, test = pd.read_pickle(sys.argv[1])
found = audit(train, test)
print(found.n_overlap, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def test_audit_of_56970_against_1320(compare, benchmark, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
    smiles = melting_open._structures().sample(frac=1, random_state=0)
    train, test = smiles[:56_970], smiles[56_870:58_190]  # 100 are on both sides
    pd.to_pickle((train, test), tmp_path / "sets.pickle")
    command = [sys.executable, "-c", SCRIPT, tmp_path / "sets.pickle"]

    output, _ = compare(lambda: subprocess.check_output(command, text=True))

    n_overlap, peak_mb = map(float, output.split())
    benchmark.extra_info |= {"overlap": n_overlap, "peak_mb": peak_mb}
    assert 100 <= n_overlap < len(test) / 2
