"""The curation rules of Conn et al. 2023, as steps that log each row they drop or change.

    curated, replicates = Curation(rows).standardise().merge()
    curated.rows, curated.log

Rows are indexed by id, have `smiles`, `value` and `source`, and come most trusted source first.
"""

from dataclasses import dataclass, field
from typing import Self

import pandas as pd
from rdkit import Chem, rdBase
from rdkit.Chem import rdMolDescriptors, rdqueries
from rdkit.Chem.MolStandardize import rdMolStandardize

from bench.chem.components import is_solvent, parents
from bench.chem.identity import loose_keys, strict_key
from bench.chem.parse import molar_mass, parse_fault, parse_smiles, smiles_of
from bench.runtime import workers

MIN_HEAVY_ATOMS = 4
MAX_WEIGHT = 1400
MAX_ROTATABLE_BONDS = 20
LOG_COLUMNS = ["id", "smiles", "action", "reason"]
_WORTH_WORKERS = 3_000  # molecules
_Standardised = tuple[str, str, str, str]  # SMILES, InChIKey, change, fault
_standard: dict[str, _Standardised] = {}  # compilations repeat one another
_CARBON = Chem.MolFromSmarts("[#6]")
_RADICAL = rdqueries.NumRadicalElectronsGreaterQueryAtom(0)
_UNUSUAL_ELEMENT = Chem.MolFromSmarts(
    "[!#1;!#5;!#6;!#7;!#8;!#9;!#14;!#15;!#16;!#17;!#34;!#35;!#53]"
)


def neutral_form(smiles: str) -> tuple[Chem.Mol, str]:
    """The one neutral organic molecule that a row stands for, and what was changed to get it.

    Raises ValueError, with the reason, if there is none. The tautomer stays as it was drawn.
    """
    mol, change = parse_smiles(smiles), ""
    if "." in smiles:
        if any(map(is_solvent, Chem.GetMolFrags(mol, asMols=True))):
            raise ValueError("a solvate or mixture")
        parent, *others = parents(mol).values()
        if others:
            raise ValueError("several components, and not one compound with its counter-ion")
        mol, change = parse_smiles(smiles_of(parent)), "counter-ions removed"
    if not mol.HasSubstructMatch(_CARBON) or mol.HasSubstructMatch(_UNUSUAL_ELEMENT):
        raise ValueError("inorganic or organometallic")
    if "+" in smiles or "-" in smiles:
        with rdBase.BlockLogs():
            neutral = rdMolStandardize.Uncharger().uncharge(mol)
        if Chem.GetFormalCharge(neutral):
            raise ValueError("an ion that has no neutral form")
        if (text := smiles_of(neutral)) != smiles_of(mol):
            mol, change = parse_smiles(text), change or "neutralised"
    if "[" in smiles and mol.GetAtomsMatchingQuery(_RADICAL):
        raise ValueError("a radical")
    return mol, change


def check_size(mol: Chem.Mol) -> None:
    if mol.GetNumHeavyAtoms() < MIN_HEAVY_ATOMS:
        raise ValueError(f"fewer than {MIN_HEAVY_ATOMS} heavy atoms")
    if molar_mass(mol) > MAX_WEIGHT:
        raise ValueError(f"a molecular weight over {MAX_WEIGHT}")
    enough_bonds = mol.GetNumBonds() > MAX_ROTATABLE_BONDS  # most are spared the slow count
    if enough_bonds and rdMolDescriptors.CalcNumRotatableBonds(mol) > MAX_ROTATABLE_BONDS:
        raise ValueError(f"more than {MAX_ROTATABLE_BONDS} rotatable bonds")


@dataclass(frozen=True)
class Curation:
    """The rows that are left, and the log of the others. Each step returns a new one."""

    rows: pd.DataFrame
    log: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=LOG_COLUMNS, dtype=str))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        logs = pd.concat([part.log for part in parts], ignore_index=True)
        return cls(pd.concat([part.rows for part in parts]), logs)

    def note(self, action: str, reasons: pd.Series) -> Self:
        """Log the rows that have a reason. `reasons` is indexed by id, and empty text is none."""
        reasons = reasons[reasons != ""]
        smiles = self.rows["smiles"].reindex(reasons.index)
        entries = pd.DataFrame({"smiles": smiles, "action": action, "reason": reasons}, dtype=str)
        log = pd.concat([self.log, entries.rename_axis("id").reset_index()], ignore_index=True)
        return type(self)(self.rows, log)

    def drop(self, reasons: pd.Series, action: str = "dropped") -> Self:
        rows = self.rows.drop(reasons.index[reasons != ""])
        return type(self)(rows, self.note(action, reasons).log)

    def drop_where(self, condition: pd.Series, reason: str) -> Self:
        return self.drop(pd.Series(reason, condition.index[condition], dtype=str))

    def drop_unreadable(self) -> Self:
        return self.drop(self.rows["smiles"].map(parse_fault))

    def standardise(self) -> Self:
        """Keep the neutral organic molecules of a drug's size, and give each its `inchikey`."""
        new = list(set(texts := self.rows["smiles"].tolist()).difference(_standard))
        _standard.update(zip(new, workers.each(_standardised, new, _WORTH_WORKERS), strict=True))
        found = pd.DataFrame(
            [_standard[smiles] for smiles in texts],
            self.rows.index,
            ["smiles", "inchikey", "change", "fault"],
            dtype=str,
        )
        kept = self.drop(found["fault"]).note("changed", found["change"])
        found = found.loc[kept.rows.index]
        rows = kept.rows.assign(smiles=found["smiles"], inchikey=found["inchikey"])
        return type(self)(rows, kept.log)

    def merge(self) -> tuple[Self, pd.DataFrame]:
        """One row for each compound, after `standardise`; and the measurements behind each.

        A structure keeps its first row, with the median of that row's source: less trusted
        sources never move a value. Of a compound's stereoisomers and tautomers the first stays,
        since sources draw one substance in several ways and cross-validation would meet it twice.
        Ring and chain forms, which crystallise apart, both stay.
        """
        rows = self.rows.assign(own_id=self.rows.index)
        first = rows.groupby("inchikey")[["own_id", "source"]].transform("first")
        replicates = rows[["value", "source"]].set_axis(pd.Index(first["own_id"], name="id"))
        repeated = first["own_id"][first["own_id"] != rows["own_id"]]
        merged = self.drop("the same structure as " + repeated, "merged")

        best = replicates[(rows["source"] == first["source"]).to_numpy()]
        medians = best.groupby("id")["value"].median().reindex(merged.rows.index)
        moved = merged.rows["value"][medians != merged.rows["value"]]
        merged = merged.note("changed", moved.map("{:g} became its source's median".format))
        merged = type(self)(merged.rows.assign(value=medians), merged.log)

        ids = merged.rows.index.to_series()
        smiles = merged.rows["smiles"]
        keys = loose_keys(smiles)
        rings = smiles[keys.duplicated(keep=False)].map(_ring_sizes).reindex(ids, fill_value="")
        form = ids.groupby([keys, rings]).transform("first")
        merged = merged.drop("a stereoisomer or tautomer of " + form[form != ids])
        return merged, replicates[replicates.index.isin(merged.rows.index)].reset_index()


def _ring_sizes(smiles: str) -> str:
    return str(sorted(map(len, parse_smiles(smiles).GetRingInfo().AtomRings())))


def _standardised(smiles: str) -> _Standardised:
    try:
        mol, change = neutral_form(smiles)
        check_size(mol)
    except ValueError as fault:
        return smiles, "", "", str(fault)
    text = smiles_of(mol) if change else smiles
    return text, strict_key(mol), change and f"{change}: now {text}", ""
