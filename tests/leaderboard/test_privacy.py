"""A user's own set, added and run as a user would, and the whole built site searched for it."""

import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest

import bench
from bench.errors import InputError
from bench.leaderboard import figures
from bench.leaderboard.site.privacy import Privacy
from bench.records import read_record
from bench.reports.drawing import Drawing
from bench.reports.folder import Manifest
from bench.reports.report import Report

CORES = ["c1ccc(Br)s1", "c1ccc(I)o1", "C1CC(F)(F)C1", "c1cnc(Cl)cn1"]
SMILES = [f"{g}{'C' * n}{c}" for c, g, n in product(CORES, ["O", "N#C", "CS"], range(2, 7))]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """The rows as stored, and a results folder with two runs and a report."""
    results, rng = tmp_path_factory.mktemp("own"), np.random.default_rng(0)
    micromolar = 10 ** (5 - 0.3 * pd.Series(SMILES).str.count("C") + rng.normal(0, 0.1, 60))
    frame = pd.DataFrame({"id": [f"SECRET-{n}" for n in range(60)], "smiles": SMILES})
    frame["solubility"] = [f"<{v:.6f}" if n % 4 == 0 else f"{v:.6f}" for n, v in micromolar.items()]
    bench.add_data(frame, "hush", target="solubility", unit="uM")
    runs = [bench.run(task="hush", model=m, results=results) for m in ("mean", "esol")]
    rows = pd.concat(bench.load_data("hush", part) for part in ("train", "test"))
    report = Report(results / "reports/look", kind="analysis", title="A look", task="hush")
    report.table("rows", "All rows.", rows)
    report.molecules("One.", [Drawing(SMILES[0], "")])
    report.write()
    return rows, results, runs


def found_in(site, rows):
    """The kinds of secret that are anywhere in the site, in the names of its files too."""
    files = [path for path in site.rglob("*") if path.is_file() and path.parent.name != "static"]
    text = "\n".join(f"{path.relative_to(site)}\n{path.read_text('utf-8')}" for path in files)
    numbers = np.array(re.findall(r"-?\d+\.\d{5,}", text), float)
    values = [*rows["value"], *(rows["value"] + 6), *10 ** (rows["value"] + 6)]
    return {
        kind
        for kind, is_there in {
            "ids": "SECRET" in text,
            "structures": any(smiles in text for smiles in [*SMILES, *rows["smiles"]]),
            "drawings": "atom-0" in text,
            "values": np.isclose(numbers[:, None], values, rtol=0, atol=1e-6).any(),
        }.items()
        if is_there
    }


def test_an_own_set_shows_scores_and_ties_only_until_it_is_published(own, tmp_path):
    rows, results, _ = own
    site = bench.build_site(results, tmp_path, reference=False, publish="hush")
    assert found_in(site, rows) == {"ids", "structures", "drawings", "values"}
    assert (site / "reports/look/index.html").exists()
    published = json.loads((site / "boards/hush-hush.json").read_text())

    bench.build_site(results, tmp_path, reference=False)
    assert found_in(site, rows) == set()
    assert {path.suffix for path in site.glob("entries/*")} == {".html"}
    assert json.loads((site / "boards/hush-hush.json").read_text()) == published
    assert None not in [row["tied_with_best"] for row in published]
    assert len(list(site.glob("pairs/*"))) == 1


def test_plots_are_in_the_given_unit_and_show_bounds(own, tmp_path):
    _, results, runs = own
    site = bench.build_site(results, tmp_path, reference=False, publish="hush")
    page = (site / f"entries/{runs[1].run_id}.html").read_text("utf-8")
    test = bench.load_data("hush", "test").sort_values("id")
    assert "Measured (µM)" in page and ">10⁴<" in page and "exact values" in page.lower()
    assert page.count("m3 -3.5") == test["relation"].eq("<").sum() > 0
    axes = figures.parity(runs[1].run_id, results).axes[0]
    across = np.concatenate([points.get_offsets()[:, 0] for points in axes.collections])
    assert sorted(across) == pytest.approx(sorted(test["value"] + 6))


def test_a_mistyped_name_is_refused(own, tmp_path):
    with pytest.raises(InputError, match="Did you mean hush"):
        bench.build_site(own[1], tmp_path, reference=False, publish="husk")


def test_own_rows_keep_a_run_or_report_on_a_public_task_private(own, tmp_path):
    def on(train, loader):
        record = read_record(own[1] / own[2][0].run_id)
        record.task = record.task.model_copy(update={"name": "solubility_tight"})
        record.train = record.train.model_copy(update={"name": train})
        record.run.config = {"train": {"parts": [{"rows": {"class": loader}}]}}
        return record

    def report(**about):
        return Report(tmp_path, kind="", title="", task="solubility_tight", **about).manifest

    ours, theirs = "bench.tasks.solubility.load", "bench.userdata.store.load_rows"
    assert Privacy().opens_record(on("d300+az", ours))
    assert not Privacy().opens_record(on("hush+d300", theirs))
    assert not Privacy().opens_record(on("d300", "my_module.load"))
    assert Privacy(["hush"]).opens_record(on("hush+d300", theirs))

    runs = {"run": on("hush", theirs)}
    assert Privacy().opens_report("look", report(trains=["d300"]), runs)
    for about in ({"trains": ["d300+hush"]}, {"run_id": "run"}, {"run_id": "gone"}):
        assert not Privacy().opens_report("look", report(**about), runs)
    assert not Privacy().opens_report("look", report(own_molecules=True), runs)
    silent = Manifest(kind="explain", title="", task="solubility_tight", run_id=None)
    assert not Privacy().opens_report("look", silent, runs)
    assert Privacy(["look"]).opens_report("look", report(own_molecules=True), runs)
