import pytest

from bench.cli import main


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def add(tmp_path):
    """`add(text, *flags)` runs `bench data add` on that text, and gives the exit status."""

    def run(text, *flags, name="mine"):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return main(["data", "add", str(tmp_path / "mine.csv"), "--name", name, *flags])

    return run
