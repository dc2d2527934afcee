"""The curated pools from which the training sets are drawn, and the rule that cuts them to size."""

import pandas as pd

from bench.chem.parse import parse_smiles
from bench.curation import Curation

from ..caching import curated
from ..frozen import shuffled
from .exclusion import reasons_to_exclude
from .ionisation import is_ionisable
from .measurements import TABLES, aqsoldb_evidence

# Most trusted first. Each pool takes the sources up to its last one.
SOURCES = [
    *("first_challenge", "dls100", "lovric_reliable"),
    *("lovric", "raevsky", "wang"),
    "aqsoldb",
    *("aqsoldbc", "aqsoldb_ionisable", "ochem", "salt"),
]
LAST_SOURCE = {"d300": "lovric_reliable", "d2999": "wang", "d5697": "aqsoldb", "extended": "salt"}
SIZES = {"d300": 300, "d2999": 2999, "d5697": 5697}
CONTESTED_SD = 0.5  # log units; the limit that AqSolDB's own reliability groups use
_LEFT_OUT = {
    "lovric": "not marked as highly reliable",
    "aqsoldb_ionisable": "ionisable, so its aqueous solubility may not be the intrinsic one",
    "salt": "measured as a salt, so its solubility is not the intrinsic one",
}


def _sources_of(name: str) -> list[str]:
    return SOURCES[: SOURCES.index(LAST_SOURCE[name]) + 1]


@curated
def _clean_table(table: str) -> Curation:
    raw = TABLES[table]()
    clean = raw.drop(reasons_to_exclude(raw.rows)).standardise()
    rows = clean.rows.copy()
    if table == "aqsoldb":
        ionisable = rows["smiles"].map(lambda smiles: is_ionisable(parse_smiles(smiles)))
        rows.loc[ionisable, "source"] = "aqsoldb_ionisable"
    rows.loc[raw.rows.loc[rows.index, "smiles"].str.contains(".", regex=False), "source"] = "salt"
    return Curation(rows, clean.log)


def pool(name: str) -> tuple[Curation, pd.DataFrame]:
    """One row for each compound that the set may hold, and the distinct values reported for it."""
    wanted = _sources_of(name)
    tables = [table for table in TABLES if any(source.startswith(table) for source in wanted)]
    found = Curation.join([_clean_table(table) for table in tables])
    source = found.rows["source"]
    found = found.drop(source[~source.isin(wanted)].map(_LEFT_OUT).astype(str))
    rows = found.rows.sort_values("source", key=lambda s: s.map(wanted.index), kind="stable")
    rows["trusted"] = rows["source"].isin(_sources_of("d300"))
    merged, replicates = Curation(rows, found.log).merge()
    # Compilations copy one another, and neither a copy nor a salt is a second measurement.
    copies = replicates.assign(value=replicates["value"].round(2)).duplicated(["id", "value"])
    return merged, replicates[~copies & (replicates["source"] != "salt")]


def by_trust(name: str) -> list[str]:
    """The ids of a pool, most trusted first: the cut rule of the data card."""
    rows = pool(name)[0].rows
    # D300's own sources seldom overlap, so D2999's are heard as well.
    _, replicates = pool("d2999" if name == "d300" else name)
    evidence = replicates.groupby("id")["value"].agg(["count", "std"])
    if "aqsoldb" in _sources_of(name):
        evidence = pd.concat([evidence, aqsoldb_evidence()]).groupby(level=0).max()
    evidence = evidence.loc[shuffled(rows.index)]
    order = pd.DataFrame(
        {
            "source": rows["source"].map(SOURCES.index).reindex(evidence.index),
            "contested": evidence["std"].round(6) > CONTESTED_SD,
            "unconfirmed": evidence["count"] < 2,
            "arbitrary": range(len(evidence)),
        }
    )
    return list(order.sort_values(list(order)).index)


def choose_ids() -> dict[str, list[str]]:
    """Each set is the one before it, filled up with the most trusted other rows of its pool."""
    chosen: dict[str, list[str]] = {}
    ids: list[str] = []
    for name, size in SIZES.items():
        chosen[name] = ids = list(dict.fromkeys(ids + by_trust(name)))[:size]
    return chosen | {"extended": list(pool("extended")[0].rows.index)}
