"""Which fragments raise or lower the prediction (Conn et al., Figure S4)."""

import numpy as np
import pandas as pd
from rdkit.Chem import Descriptors

from bench.chem.parse import parse_smiles
from bench.features import Array
from bench.reports.report import COLOURS, Report, draw_bars

_COUNTERS = {name: count for name, count in Descriptors.descList if name.startswith("fr_")}
_FEWEST_PAIRS = 5
_MOST_DRAWN = 24


def _counts(smiles: pd.Series) -> Array:
    known = {}
    for text in smiles.unique():
        mol = parse_smiles(text)
        known[text] = [count(mol) for count in _COUNTERS.values()]
    return np.array([known[text] for text in smiles]).reshape(len(smiles), len(_COUNTERS))


def fragment_effects(pairs: pd.DataFrame) -> pd.DataFrame:
    """For each fragment, the share of pairs in which more of it raises the prediction, less the
    share in which it lowers it: among pairs that differ in it `alone`, and in it among others.
    """
    gained = np.sign(_counts(pairs["smiles"]) - _counts(pairs["original"]))
    votes = gained * np.sign(pairs["change"].to_numpy())[:, None]
    alone = np.count_nonzero(gained, axis=1) == 1
    table = pd.DataFrame({"fragment": list(_COUNTERS)})
    for suffix, part in ((" alone", votes[alone]), ("", votes)):
        table[f"pairs{suffix}"] = count = pd.Series(np.count_nonzero(part, axis=0))
        table[f"net{suffix}"] = part.sum(axis=0) / count.where(count > 0)
    return table[table["pairs"] > 0].sort_values("pairs", ascending=False, kind="stable")


def add_fragment_summary(report: Report, pairs: pd.DataFrame, molecules: int) -> None:
    report.section("Fragments that raise or lower the prediction")
    table = fragment_effects(pairs)
    if not (table["pairs"] >= _FEWEST_PAIRS).any():
        return report.not_applicable(
            f"no fragment changes in {_FEWEST_PAIRS} counterfactuals of training molecules. "
            "A smaller --shift or more --molecules may find some"
        )
    report.text(
        f"From {len(pairs):,} counterfactuals of a seeded sample of {molecules:,} training "
        "molecules, by RDKit's fragment counts. At +1, more of the fragment raised the prediction "
        "in every pair; at −1 it always lowered it. The number of pairs is in brackets. "
        f"Up to {_MOST_DRAWN} of the commonest fragments are drawn."
    )
    views = {
        " alone": "Pairs that differ in this fragment alone, as Conn et al. count them.",
        "": "All pairs that differ in this fragment. There are more, but other changes come along.",
    }
    for suffix, caption in views.items():
        count, net = f"pairs{suffix}", f"net{suffix}"
        shown = table[table[count] >= _FEWEST_PAIRS].nlargest(_MOST_DRAWN, count)
        if shown.empty:
            report.text(f"No fragment is the only one to change in {_FEWEST_PAIRS} pairs.")
            continue
        shown = shown.sort_values(net, ascending=False, kind="stable")
        name = f"fragments{suffix.replace(' ', '-')}"
        with report.figure(name, caption, table, 0.9 + 0.2 * len(shown)) as axes:
            labels = shown["fragment"] + " (" + shown[count].astype(str) + ")"
            draw_bars(
                axes, labels, shown[net], color=np.where(shown[net] > 0, COLOURS[1], COLOURS[0])
            )
            axes.axvline(0, color="black", linewidth=0.8)
            axes.set(xlim=(-1, 1), xlabel="Share that raise − share that lower")
