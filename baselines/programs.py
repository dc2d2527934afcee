"""Outside programs: where their environments are, and how one is run."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs
import psutil

from bench.errors import BenchError, InputError

_LAST_LINES = 15
_LAST_BYTES = 4000


def environment_folder(name: str) -> Path:
    """A name is looked up in `BENCH_ENVIRONMENTS`. An absolute path stands for itself."""
    default = platformdirs.user_data_path("qspr-bench") / "environments"
    home = Path(os.environ.get("BENCH_ENVIRONMENTS") or default)
    return (home.expanduser() / Path(name).expanduser()).absolute()


def make_environment(name: str, packages: Sequence[str]) -> Path:
    """A virtual environment with these packages. Repeating it completes one that was cut short."""
    folder = environment_folder(name)
    install = [str(folder / "bin" / "python"), "-m", "pip", "install", *packages]
    for step in ([sys.executable, "-m", "venv", str(folder)], install):
        if subprocess.run(step, stdout=2, check=False).returncode:
            raise BenchError(f"The environment {folder} could not be made: see the lines above.")
    return folder


def locate(program: str, environment: str | None) -> str:
    """A program of an environment is never replaced by another of its name on the PATH."""
    folder = environment_folder(environment) / "bin" if environment else None
    if found := shutil.which(program, path=folder):
        return found
    if folder and not Path(program).parent.name:
        raise InputError(
            f"There is no program {program} in {folder}. "
            f"If the model's YAML lists `packages`, make it with: bench setup {environment}"
        )
    raise InputError(f"There is no program {program}, or it may not be run.")


def run(arguments: Sequence[str], environment: str | None, time_limit: float) -> str:
    """Run a program in the current folder, with no shell, and give the last lines of its output."""
    name, *rest = arguments
    variables = dict(os.environ)
    if environment:
        variables["PATH"] = os.pathsep.join(
            [str(environment_folder(environment) / "bin"), *os.get_exec_path()]
        )
        for ours in ("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV"):
            variables.pop(ours, None)
    # A file, unlike a pipe, costs no memory, and no process that was left behind can hold it up.
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [locate(name, environment), *rest],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=variables,
        )
        try:
            status = process.wait(time_limit)
            failure = f"ended with status {status}" if status else ""
        except subprocess.TimeoutExpired:
            failure = f"was stopped after {time_limit:g} s (model.time_limit)"
        finally:
            _stop(process)
        output.seek(max(output.seek(0, os.SEEK_END) - _LAST_BYTES, 0))
        lines = output.read().decode(errors="replace").strip().splitlines()[-_LAST_LINES:]
    said = "\n".join(lines)
    if failure:
        raise BenchError(f"{name} {failure}. {last_words(said)}")
    return said


def last_words(said: str) -> str:
    return f"Its last lines:\n{said}" if said else "It printed nothing."


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        descendants = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        for descendant in descendants:
            with suppress(psutil.NoSuchProcess):
                descendant.kill()
        process.wait()
