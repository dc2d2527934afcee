"""Makes every frozen id list from the public data: `python -m bench.tasks.freeze` rewrites them.

A changed list is another benchmark, and no record made on the old one can be compared with it.
"""

from pathlib import Path

from bench.chem.identity import loose_keys

from . import melting_open, melting_point, solubility
from .frozen import choose_test_ids, write_ids
from .melting_open.curation import kept_rows
from .solubility.pools import choose_ids

Lists = dict[Path, list[str]]


def melting_open_lists() -> Lists:
    rows = kept_rows()
    test = choose_test_ids(loose_keys(rows["smiles"]), rows["source"])
    train = list(rows.index.difference(test))
    return {melting_open.ids_path("train"): train, melting_open.ids_path("test"): test}


def melting_point_lists() -> Lists:
    rows = melting_point.load_all()
    return {melting_point.TEST_IDS: choose_test_ids(loose_keys(rows["smiles"]), rows["source"])}


def solubility_lists() -> Lists:
    return {solubility.ids_path(name): ids for name, ids in choose_ids().items()}


if __name__ == "__main__":
    for path, ids in (melting_open_lists() | melting_point_lists() | solubility_lists()).items():
        write_ids(path, ids)
        print(f"{len(ids):6} {path}")
