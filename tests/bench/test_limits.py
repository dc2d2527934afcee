import pytest

from bench.errors import InputError
from bench.runtime import limits


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/", {"memory.max": "2000000"}),
        (
            "0::/slurm/job/step",
            {"slurm/job/memory.max": "2000000", "slurm/job/step/memory.max": "max"},
        ),
        ("4:memory:/job\n3:cpu:/other", {"memory/job/memory.limit_in_bytes": "2000000"}),
    ],
)
def test_a_control_groups_limit_counts(tmp_path, monkeypatch, own, files):
    for name, text in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(limits, "_CGROUPS", tmp_path)
    monkeypatch.setattr(limits, "_OWN_CGROUPS", tmp_path / "own")
    assert limits.memory_limit() == 2_000_000
    with pytest.raises(InputError, match="may use"):
        limits.require_memory(3e6, "A fit")
