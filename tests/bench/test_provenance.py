import sys

from bench.runtime import sources
from bench.runtime.provenance import fingerprint, modules_in


def test_imports_are_followed_without_being_run(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    package = tmp_path / "lab"
    package.mkdir()
    (package / "__init__.py").write_text("raise SystemExit")
    (package / "model.py").write_text("from . import terms\ndef f():\n    import lightgbm\n")
    (package / "terms.py").write_text("SLOPE = 1")
    (package / "unused.py").write_text("")
    modules = list(modules_in({"a": [{"_target_": "lab.model.Model.build"}]}))
    assert modules == ["lab.model"]

    before = fingerprint(*modules)
    assert set(before.sources) == {"lab", "lab.model", "lab.terms"}
    assert list(before.versions) == ["lightgbm"]
    assert "lab" not in sys.modules
    (package / "terms.py").write_text("SLOPE = 2")
    assert fingerprint(*modules).key != before.key


def test_a_run_is_identified_by_its_splits_and_search_too():
    covered = fingerprint("bench.runs.fitting").sources
    assert {"bench.data.folds", "bench.runs.search", "bench.prediction.adapters"} <= set(covered)


def test_a_sources_hash_is_the_same_in_every_version_of_python():
    source = b"""
class A(B):
    def f(self, x=None, *, y=b"1"):
        return {**x, "k": f"{y!r:>{x}} {x:.2f}"}, ..., 1j
"""
    assert sources.read(source, "").hash[:16] == "63fca8224e9a8a12"
