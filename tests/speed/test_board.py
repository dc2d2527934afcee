"""1,000 records to a whole site, in a process of its own so that its memory can be read."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from bench import catalog
from bench.records import now, read_record, write_record
from bench.runs import jobs
from bench.scoring import score_values

RECORDS = 1000
TOY = Path(__file__).parents[1] / "fixtures" / "toy"
TUNED = ["model=rf", "search=tpe", "search.trials=10", "protocol=nested", "protocol.resamples=2"]


@pytest.mark.public_data
def test_a_thousand_records_and_one_more(compare, benchmark, tmp_path):
    """All on one board, each a method with a search history: the worst case for ties and pairs."""
    record = read_record(jobs.run(["task=toy", *TUNED, f"results={tmp_path}"], TOY).folder)
    record.run.config |= {"task": {}, "train": {}}  # the toy's loaders would make it private
    data = catalog.load_benchmark("solubility_tight", "d300")
    on_data = {"task": data.task, "test": data.test.ref, "train": data.train.ref}
    measured, rng = data.test.rows["value"], np.random.default_rng(0)

    def add_record(number):
        made_up = measured + rng.normal(0, rng.uniform(0.7, 1.4), len(measured))
        scores = score_values(measured, made_up, data.task.tolerance, bootstrap=False)
        changes = on_data | {
            "run_id": f"run-{number}",
            "name": f"run {number}",
            "created": now(),
            "scores": scores.model_copy(update={"intervals": record.scores.intervals}),
            "run": record.run.model_copy(
                update={"pairing_key": str(number), "settings": {"model.number": number}}
            ),
        }
        predictions = made_up.to_frame("prediction")
        write_record(tmp_path / "results", record.model_copy(update=changes), predictions)

    for number in range(RECORDS):
        add_record(number)

    def build():
        command = [sys.executable, "-m", "bench", "board", "--no-reference"]
        return os.wait4(subprocess.Popen(command, cwd=tmp_path).pid, 0)

    (_, status, usage), _ = compare(build)
    benchmark.extra_info["cpu_seconds"] = usage.ru_utime + usage.ru_stime
    benchmark.extra_info["peak_gb"] = usage.ru_maxrss / 1e6
    pages = list(tmp_path.glob("site/entries/*.html"))
    assert status == 0 and len(pages) == RECORDS
    assert all(page.read_text().count('class="chart"') == 2 for page in pages)
    add_record(RECORDS)
    start = time.perf_counter()
    _, status, usage = build()
    assert status == 0 and (tmp_path / f"site/entries/run-{RECORDS}.html").exists()
    benchmark.extra_info["rebuild_cpu"] = usage.ru_utime + usage.ru_stime
    benchmark.extra_info["rebuild_seconds"] = time.perf_counter() - start
