import subprocess
import sys

import pytest

from bench.runtime import workers

SCRIPT = """
import os
from bench.runtime import workers

def start_own_worker_and_look_too_large():
    from loky import process_executor

    process_executor._MAX_MEMORY_LEAK_SIZE = float("-inf")
    process_executor._MEMORY_LEAK_CHECK_DELAY = -1
    return workers.call(os.getpid)

first = workers.call(os.getpid)
workers.call(start_own_worker_and_look_too_large)
assert workers.call(os.getpid) != first
"""


def test_a_worker_with_workers_of_its_own_can_be_replaced():
    """loky replaces a worker that has grown, and waits for the old one to exit."""
    subprocess.run([sys.executable, "-c", SCRIPT], check=True, timeout=120)


@pytest.mark.parametrize("count", [0, 10, 1001])
def test_batches_come_back_whole_and_in_order(count, monkeypatch):
    monkeypatch.setenv("BENCH_THREADS", "2")
    texts = list(map(str, range(count)))
    assert workers.each(int, texts, 1000) == list(range(count))


def test_what_a_users_code_left_unflushed_is_written_at_exit(tmp_path):
    (tmp_path / "own.py").write_text("LOG = open('log', 'w')\ndef note(): LOG.write('kept')")
    script = (
        "from bench.runtime import workers; workers.prepare_call('json'); "
        "workers.call(workers.by_name('own:note'))"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=120)
    assert (tmp_path / "log").read_text() == "kept"
