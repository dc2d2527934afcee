"""`bench run` as a Hydra application.

Hydra hands back no results, shows only a sweep's first exception, and cannot tell that a cluster
job failed. So each job leaves its outcome in a file, and the summary is made from those.
"""

import logging
import os
import shutil
import sys
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from bench import catalog
from bench.runs.jobs import Outcome, job_name, run_job
from bench.runtime import cache, workers
from bench.runtime.logs import log_to_stderr
from bench.runtime.storage import whole_file

log = logging.getLogger(__name__)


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


def _write(path: Path, outcome: Outcome) -> None:
    with whole_file(path) as draft:
        draft.write_text(outcome.model_dump_json(), encoding="utf-8")


def _job(config: DictConfig, outcomes: Path, settings: dict[str, str], cores: int) -> None:
    """May run on another machine, whose process knows nothing of the launching shell."""
    log_to_stderr()
    hydra_config: Any = HydraConfig.get()
    file = outcomes / f"{hydra_config.job.get('num', 0):06}.json"
    lost = "The job ended without an answer: it was killed, or ran out of its time or memory"
    _write(file, Outcome(name=job_name(hydra_config), status="failed", reason=lost, exit_status=1))
    in_sweep = hydra_config.mode == hydra.types.RunMode.MULTIRUN
    threads = threads_for_job(hydra_config.launcher, cores) if in_sweep else cores
    os.chdir(hydra_config.runtime.cwd)
    with patch.dict(os.environ, settings, BENCH_THREADS=str(threads)):
        outcome = run_job(config, hydra_config)
    if in_sweep and outcome.status in ("failed", "unavailable"):
        log.error("  %s: %s", outcome.status, outcome.reason.partition("\n")[0])
    _write(file, outcome)


def launch(arguments: Sequence[str]) -> list[Outcome]:
    """Give Hydra these command-line arguments, and return what came of each job."""
    catalog.register_user_tasks()
    folder = cache.cache_dir() / "sweeps" / uuid.uuid4().hex[:12]
    OmegaConf.register_new_resolver("sweep_folder", lambda: str(folder), replace=True)
    settings = {name: value for name, value in os.environ.items() if name.startswith("BENCH_")}
    settings["BENCH_CACHE"] = str(cache.cache_dir())
    cores = workers.thread_count()

    @hydra.main(f"pkg://{catalog.CONFIG_MODULE}", "config", version_base="1.3")
    def application(config: DictConfig) -> None:
        _job(config, folder / "outcomes", settings, cores)

    broken = []
    with (
        patch.object(sys, "argv", ["bench run", *arguments]),
        patch.dict(os.environ, HYDRA_FULL_ERROR="1"),
    ):
        try:
            application()
        except (HydraException, OmegaConfBaseException) as error:
            raise catalog.config_error(error) from error
        except OSError:
            raise
        except Exception as error:
            reason = f"{type(error).__name__}: {error}\nThe jobs' logs are in {folder}"
            broken.append(
                Outcome(name="the launcher", status="failed", reason=reason, exit_status=1)
            )
    files = sorted(folder.glob("outcomes/*.json"))
    outcomes = [Outcome.model_validate_json(file.read_bytes()) for file in files] + broken
    if not any(outcome.status == "failed" for outcome in outcomes):
        shutil.rmtree(folder, ignore_errors=True)
    return outcomes
