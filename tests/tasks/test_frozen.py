import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.errors import BenchError
from bench.tasks.frozen import choose_test_ids, read_ids, select, write_ids

IDS = st.builds(
    "{}{}".format, st.sampled_from(["a_", "a_0", "b_C-", "50-00-"]), st.integers(0, 999)
)


@given(st.sets(IDS, max_size=200))
def test_a_list_reads_back_as_written(tmp_path_factory, ids):
    path = tmp_path_factory.mktemp("ids") / "ids.txt"
    write_ids(path, ids)
    assert sorted(read_ids(path)) == sorted(ids)


def test_an_unknown_version_is_refused(tmp_path):
    (tmp_path / "ids.txt").write_text("# id list, version 2\na_1\n")
    with pytest.raises(BenchError, match="version 1"):
        read_ids(tmp_path / "ids.txt")


def test_a_frozen_set_does_not_shrink_unnoticed(tmp_path):
    write_ids(tmp_path / "ids.txt", ["a_1", "a_2"])
    with pytest.raises(BenchError, match="a_2"):
        select(pd.DataFrame(index=["a_1", "a_3"]), tmp_path / "ids.txt")


@given(st.lists(st.integers(0, 60), min_size=1, max_size=99))
def test_a_split_keeps_groups_whole_in_any_row_order(labels):
    groups = pd.Series(labels).rename(index="row_{}".format)
    test = choose_test_ids(groups)
    assert set(groups[test]).isdisjoint(groups.drop(test))
    assert set(choose_test_ids(groups[::-1])) == set(test)
