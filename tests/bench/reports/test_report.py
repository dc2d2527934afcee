import json
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from bench.errors import InputError
from bench.reports.drawing import Drawing
from bench.reports.report import Report

HOSTILE = "=<script>alert(1)</script> $\\nonsense$"


def report_in(folder, kind="analysis", table="numbers"):
    report = Report(folder, kind=kind, title="Title", task="task")
    report.table(table, "Numbers.", pd.DataFrame({"n": [1, 2]}))
    return report


def test_users_text_stays_text(tmp_path):
    report = Report(tmp_path, kind="analysis", title=HOSTILE, task="task")
    frame = pd.DataFrame({HOSTILE: [HOSTILE]})
    report.section(HOSTILE)
    report.text(HOSTILE)
    report.table("table", HOSTILE, frame)
    report.molecules(HOSTILE, [Drawing("CCO", HOSTILE)])
    with report.figure("figure", f'"{HOSTILE}', frame) as axes:
        axes.set_xlabel(HOSTILE)
    page = report.write().read_text(encoding="utf-8")
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 12
    assert (tmp_path / "table.csv").read_text() == f"'{HOSTILE}\n'{HOSTILE}\n"


def test_the_page_needs_only_the_files_that_its_manifest_lists(tmp_path):
    report = report_in(tmp_path)
    with report.figure("line", "A line.", "numbers") as axes:
        axes.plot([1, 2])
    page = report.write().read_text(encoding="utf-8")
    manifest = json.loads((tmp_path / "report.json").read_text())
    assert set(re.findall('(?:href|src)="([^"]*)"', page)) == {"data:,", "line.png", "numbers.csv"}
    assert manifest["files"] == ["index.html", "line.png", "numbers.csv"]
    assert manifest["schema_version"] == 1


def test_writing_again_replaces_our_files_and_keeps_the_users(tmp_path):
    report_in(tmp_path, table="old").write()
    (tmp_path / "notes.txt").write_text("mine")
    report_in(tmp_path, table="new").write()
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"index.html", "report.json", "new.csv", "notes.txt"}


def test_a_users_file_of_the_same_name_is_not_overwritten(tmp_path):
    report_in(tmp_path, table="old").write()
    (tmp_path / "new.csv").write_text("mine")
    with pytest.raises(InputError, match="in the way"):
        report_in(tmp_path, table="new").write()
    assert (tmp_path / "new.csv").read_text() == "mine"
    assert (tmp_path / "old.csv").exists()


@pytest.mark.parametrize("name", ["index.html", "report.json"])
def test_someone_elses_folder_is_refused_at_once(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="new or empty folder"):
        report_in(tmp_path)


def test_a_report_of_another_kind_is_not_replaced(tmp_path):
    report_in(tmp_path, kind="generation").write()
    with pytest.raises(InputError, match="no analysis report"):
        report_in(tmp_path)


def test_weights_colour_atoms_red_and_blue():
    svg = Drawing("CCO", "", np.array([-2.0, 0.0, 2.0])).svg()
    fills = dict(re.findall(r"<ellipse[^>]*class='atom-(\d)'[^>]*fill:#(\w{6})", svg))
    assert fills["0"].endswith("FF") and not fills["0"].startswith("FF")
    assert fills["2"].startswith("FF") and not fills["2"].endswith("FF")


def test_a_long_axis_label_is_not_clipped(tmp_path):
    report = report_in(tmp_path)
    with report.figure("long", "Long.", "numbers", height=1.5) as axes:
        axes.set_xlabel("A label that is far longer than the figure is wide " * 2)
    report.write()
    pixels = imread(tmp_path / "long.png")
    assert pixels[:, [0, -1]].min() == pixels[[0, -1]].min() == 1
