"""Jobs under one of Hydra's launchers, through a Hydra application in a process of its own.

Hydra hands back no results, shows only a sweep's first exception, and cannot tell that a cluster
job failed. So each job leaves its outcome in a file.
"""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from bench import catalog
from bench.records import attempts
from bench.runs import jobs
from bench.runs.jobs import Outcome
from bench.runs.overrides import word
from bench.runs.recipe import Recipe
from bench.runtime import cache, workers
from bench.runtime.logs import log_to_stderr
from bench.runtime.storage import whole_file

_LOST = "The job ended without an answer: it was killed, or ran out of its time or memory"


def threads_for_job(launcher: DictConfig, cores: int) -> int:
    """This job's share of the cores, under each of Hydra's launchers."""
    if "n_jobs" in launcher:  # joblib, where -1 means one job for each core
        n_jobs: int = launcher.n_jobs
        return max(1, cores // n_jobs) if n_jobs > 0 else 1
    if "cpus_per_task" in launcher:  # submitit
        return int(launcher.cpus_per_task or 1)
    if "ray" in launcher:
        return max(1, int(launcher.ray.remote.get("num_cpus", 1)))
    return cores


def run_numbered_job(config: DictConfig) -> None:
    """May run on another machine, whose process knows nothing of the launching shell."""
    log_to_stderr()
    settings: Any = HydraConfig.get()
    folder = Path(settings.sweep.dir)
    sweep = json.loads((folder / "jobs.json").read_bytes())
    threads = threads_for_job(settings.launcher, sweep["cores"])
    os.environ.update(sweep["environment"], BENCH_THREADS=str(threads))
    os.chdir(settings.runtime.cwd)
    config_dir = sweep["config_dir"] and Path(sweep["config_dir"])
    outcome = jobs.run(sweep["jobs"][config.job], config_dir)
    with whole_file(folder / f"outcome-{config.job}.json") as draft:
        draft.write_text(outcome.model_dump_json(), encoding="utf-8")


def _wait_for_every_job() -> None:
    """Hydra's submitit launcher gives up at the first lost job, while the others still run."""
    import submitit

    submit = submitit.Executor.map_array

    def map_array(*arguments: Any) -> Any:
        submitted = submit(*arguments)
        for job in submitted:
            job.wait()
        return submitted

    submitit.Executor.map_array = map_array  # type: ignore[method-assign, assignment]


def main() -> None:
    catalog.register_user_tasks()
    if importlib.util.find_spec("submitit"):
        _wait_for_every_job()
    with suppress(KeyboardInterrupt):
        hydra.main(f"pkg://{catalog.CONFIG_MODULE}", "config", "1.3")(run_numbered_job)()


def application(arguments: Sequence[str], **options: Any) -> "subprocess.CompletedProcess[str]":
    """Hydra's own command line, with these arguments."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import main; main()", *arguments]
    return subprocess.run(command, check=False, encoding="utf-8", **options)


def launch(recipes: Sequence[Recipe], config_dir: Path | None) -> list[Outcome]:
    folder = cache.cache_dir() / "sweeps" / uuid.uuid4().hex[:12]
    folder.mkdir(parents=True)
    environment = {name: value for name, value in os.environ.items() if name.startswith("BENCH_")}
    sweep = {
        "environment": environment | {"BENCH_CACHE": str(cache.cache_dir())},
        "cores": workers.thread_count(),
        "config_dir": config_dir and str(config_dir.absolute()),
        "jobs": [
            [*r.overrides, *(f"{k}={word(r.job[k])}" for k in ("results", "resample", "force"))]
            for r in recipes
        ],
    }
    (folder / "jobs.json").write_text(json.dumps(sweep), encoding="utf-8")
    for recipe in recipes:  # a job may be lost before it starts
        attempts.begin(recipe.results, jobs.attempt_at(recipe))
    arguments = [*recipes[0].overrides, f"hydra.sweep.dir={catalog.quoted(str(folder))}"]
    arguments += [f"+job=range({len(recipes)})", "--multirun"]
    arguments += ["--config-dir", str(config_dir)] if config_dir else []
    application(arguments, stdout=sys.__stderr__)
    lost = f"{_LOST}. The jobs' logs are in {folder}"
    outcomes = [
        Outcome.model_validate_json(file.read_bytes())
        if (file := folder / f"outcome-{number}.json").exists()
        else Outcome(name=jobs.name_of(recipe), status="failed", reason=lost, exit_status=1)
        for number, recipe in enumerate(recipes)
    ]
    if not any(outcome.status == "failed" for outcome in outcomes):
        shutil.rmtree(folder, ignore_errors=True)
    return outcomes
