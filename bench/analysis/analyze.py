"""One page on a task's data."""

from pathlib import Path

from bench.analysis.clusters import add_clusters, add_published_clusters
from bench.analysis.distributions import add_distributions
from bench.analysis.maps import add_maps
from bench.analysis.network import add_network
from bench.analysis.noise import add_noise
from bench.analysis.scaffolds import add_scaffolds
from bench.analysis.similarity import add_similarity
from bench.analysis.study import Study
from bench.reports.folder import default_folder
from bench.reports.report import Report

_SECTIONS = (
    add_distributions,
    add_maps,
    add_similarity,
    add_network,
    add_scaffolds,
    add_clusters,
    add_published_clusters,
    add_noise,
)


def analyze(
    task: str,
    *trains: str,
    results: Path = Path("results"),
    out: Path | None = None,
    seed: int = 0,
) -> Path:
    """Compare training sets (by default the task's own) with their test sets. Returns the page."""
    study = Study.load(task, trains, seed)
    names = [train.name for train in study.trains]
    folder = out or default_folder(results, "-".join(["data", task, *names]))
    labels = [train.label for train in study.trains if train.label != study.task.title]
    title = f"The data of {study.task.title}" + (f": {', '.join(labels)}" if labels else "")
    report = Report(folder, kind="analysis", title=title, task=task, trains=names)
    for add_section in _SECTIONS:
        add_section(report, study)
    return report.write()
