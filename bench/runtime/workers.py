"""Spawned worker processes, so that a crash is one failure and the parent stays small.

loky starts a fresh interpreter without importing the caller's main module again, which lets this
work from a notebook, an unguarded script, or a launcher's own worker.
"""

import multiprocessing.util
import os
import pkgutil
import re
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import loky
from loky.backend.context import LokyContext
from loky.process_executor import TerminatedWorkerError

from bench.errors import BenchError
from bench.runtime.garbage import collect_garbage_seldom, import_for_good
from bench.runtime.logs import log_to_stderr

# loky takes the memory of one large fit for a leak. It replaces that worker and loses nothing.
warnings.filterwarnings("ignore", "A worker was restarted", UserWarning, "loky")

T = TypeVar("T")
_THREAD_VARIABLES = (
    "BENCH_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
)
_CAUSES = {
    "SIGSEGV": "a segmentation fault",
    "SIGKILL": "being killed, most likely for running out of memory",
    "SIGPROF": "using up its CPU time",
}
_BATCH = 250  # molecules: few enough for the processor's cache
_pools: dict[tuple[int, int], tuple[Any, loky.ProcessPoolExecutor]] = {}
_loaded: dict[str, Any] = {}


class WorkerDied(BenchError):
    """A worker process ended without an answer."""


def thread_count() -> int:
    """The cores that this process may use: `BENCH_THREADS`, or all that the system allows it."""
    return int(os.environ.get("BENCH_THREADS") or loky.cpu_count())


def _start_worker(parent: int) -> None:
    def exit_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        import psutil

        for child in psutil.Process().children(recursive=True):  # such as an outside program
            with suppress(psutil.Error):
                child.kill()
        os._exit(1)

    # The parent answers Ctrl-C, and ends us. RDKit would override an ignored signal, and cut a
    # search short, so it is blocked.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    threading.Thread(target=exit_with_parent, daemon=True).start()
    collect_garbage_seldom()
    os.dup2(2, 1)  # whatever a model prints is no result
    log_to_stderr()


def _pool(workers: int, threads: int) -> loky.ProcessPoolExecutor:
    """Workers are kept for the next call, while the surroundings that they copied still hold."""
    settings = {name: value for name, value in os.environ.items() if name.startswith("BENCH_")}
    surroundings = (settings, list(sys.path), os.getcwd())  # noqa: PTH109
    shape = (workers, threads)
    if shape in _pools and _pools[shape][0] != surroundings:
        _stop(shape)
    if shape not in _pools:
        environment = dict.fromkeys(_THREAD_VARIABLES, str(threads))
        # OpenMP's idle threads spin for so long that two sweeps on one machine stall each other.
        environment["GOMP_SPINCOUNT"] = os.environ.get("GOMP_SPINCOUNT", "10000")
        pool = loky.ProcessPoolExecutor(
            workers,
            context=LokyContext(),
            initializer=_start_worker,
            initargs=(os.getpid(),),
            env=environment,
        )
        _pools[shape] = (surroundings, pool)
        # A worker, ours or a launcher's, waits for its own workers as it exits, before it would
        # tell them to go. It drops the finalizers of its imports, so this one is made here.
        multiprocessing.util.Finalize(None, stop_workers, exitpriority=100)
    return _pools[shape][1]


def _stop(shape: tuple[int, int]) -> None:
    if shape in _pools:
        _pools.pop(shape)[1].shutdown(kill_workers=True)


def stop_workers() -> None:
    """End the idle workers, freeing their memory and forgetting the code that they loaded."""
    for shape in list(_pools):
        _stop(shape)


def expect(state: dict[str, Any]) -> None:
    """Replace the workers if they may hold another state, such as a since-edited module."""
    if any(_loaded.get(name, value) != value for name, value in state.items()):
        stop_workers()
    _loaded.update(state)


@contextmanager
def _submitting(workers: int, threads: int) -> Iterator[Callable[..., Future[Any]]]:
    futures: list[Future[Any]] = []

    def submit(*call: Any) -> Future[Any]:
        futures.append(_pool(workers, threads).submit(*call))
        return futures[-1]

    try:
        yield submit
    except TerminatedWorkerError as death:
        _stop((workers, threads))
        ending = re.search(r"\{(\w+)\((-?\d+)\)", str(death))
        name, code = ending.groups() if ending else ("UNKNOWN", "no status")
        cause = _CAUSES.get(name, "an abrupt exit")
        raise WorkerDied(f"The worker process died of {cause} ({name}, {code})") from None
    finally:
        if not all(future.done() for future in futures):
            _stop((workers, threads))


def _answer(future: Future[T]) -> T:
    # After any RDKit search, Ctrl-C no longer ends a wait: its handler leaves SA_RESTART set.
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()


def _call_named(name: str, *args: Any) -> Any:
    return pkgutil.resolve_name(name)(*args)


def by_name(name: str) -> Callable[..., Any]:
    """The function `module:function`, whose imports only the worker that calls it waits for."""
    return partial(_call_named, name)


def _start_ahead(workers: int, threads: int, modules: Iterable[str]) -> None:
    if thread_count() > 1 and (workers, threads) not in _pools:
        for _ in range(workers):
            _pool(workers, threads).submit(import_for_good, modules)


def prepare_call(*modules: str) -> None:
    """Have the worker of `call` start and import these, without waiting for it."""
    _start_ahead(1, thread_count(), modules)


def prepare_spread(*modules: str) -> None:
    """The same for the workers of `spread`."""
    _start_ahead(thread_count(), 1, modules)


def call(function: Callable[..., T], *args: Any) -> T:
    """`function(*args)` in one worker that may use all of this process's cores."""
    with _submitting(1, thread_count()) as submit:
        result: T = _answer(submit(function, *args))
    return result


def spread(function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """`function(item)` for each item, in order, in one single-threaded worker for each core."""
    with _submitting(thread_count(), 1) as submit:
        for future in [submit(function, item) for item in items]:
            yield _answer(future)


def in_batches(
    function: Callable[[Sequence[str]], T], smiles: Sequence[str], worth_workers: int
) -> Iterator[T]:
    """`function(batch)` in order: on all cores from so many molecules on, or if workers wait."""
    batches = [smiles[start : start + _BATCH] for start in range(0, len(smiles), _BATCH)]
    cores = thread_count()
    is_worth_it = len(batches) > 2 if (cores, 1) in _pools else len(smiles) >= worth_workers
    return spread(function, batches) if cores > 1 and is_worth_it else map(function, batches)


def _each_of(function: Callable[[str], T], batch: Sequence[str]) -> list[T]:
    return list(map(function, batch))


def each(function: Callable[[str], T], smiles: Sequence[str], worth_workers: int) -> list[T]:
    """`function(text)` for each molecule, by way of `in_batches`."""
    batches = in_batches(partial(_each_of, function), smiles, worth_workers)
    return [answer for batch in batches for answer in batch]
