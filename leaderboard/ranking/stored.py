"""What is worked out from the data and committed beside the reference records.

Ties and rankings let the tables show without the data. Similarities save minutes of fingerprinting.
"""

from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ValidationError

from bench.errors import InputError
from bench.features import Array
from bench.runtime import cache
from bench.runtime.provenance import fingerprint
from bench.runtime.storage import whole_file
from bench.scoring.statistics import Difference, against_best

from ..entries import Board, Entry
from ..evidence import Evidence, NoEvidence

FILE = "comparisons.json"
Ties = dict[str, Difference]  # each ranked entry against the best, by id


def field_key(board: Board) -> str:
    """A tie holds for one field of entries alone: any newcomer changes the correction."""
    field = sorted((entry.id, entry.error) for entry in board.ranked)
    return cache.digest(board.key, field)[:16]


def compute_ties(board: Board, evidence: Evidence) -> Ties:
    if not board.ranked:
        return {}
    differences = against_best(evidence.errors(board.ranked), board.task.metric)
    return {entry.id: found for entry, found in zip(board.ranked, differences, strict=True)}


def pair_key(entry: Entry) -> str:
    return cache.digest(entry.record.test.hash, entry.record.train and entry.record.train.hash)[:16]


def compute_similarity(entry: Entry, evidence: Evidence) -> list[int]:
    """Each test molecule's similarity to the nearest training molecule, in whole percent."""

    def compute() -> list[int]:
        from bench.chem.similarity import nearest, packed_fingerprints

        sides = evidence.test(entry).rows, evidence.train(entry).rows
        best, _ = nearest(*(packed_fingerprints(rows["smiles"]) for rows in sides))
        return [int(value) for value in 100 * best + 1e-9]

    code = fingerprint("bench.chem.similarity").key
    return cache.remember(f"board/similarity-{cache.digest(pair_key(entry), code)[:32]}", compute)


class Certainty(BaseModel):
    """Of a method's place in a ranking."""

    interval: tuple[float, float] | None
    p_value: float  # of its gap to the best


class Stored(BaseModel):
    schema_version: Literal[2] = 2
    ties: dict[str, Ties] = {}  # by `field_key`
    rankings: dict[str, dict[str, Certainty]] = {}  # by `Ranking.key` and method
    similarity: dict[str, list[int]] = {}  # by test and training set, in the order of the ids

    @classmethod
    def read(cls, reference: Path) -> Self:
        path = reference / FILE
        try:
            return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()
        except ValidationError as error:
            raise InputError(f"{path} is damaged, or of another release: {error}") from error

    def write(self, reference: Path) -> None:
        with whole_file(reference / FILE) as draft:
            draft.write_text(self.model_dump_json() + "\n", encoding="utf-8")

    def ties_of(self, board: Board, evidence: Evidence) -> Ties | None:
        """From the data if it is at hand, else as stored for this very field, else None."""
        try:
            return compute_ties(board, evidence)
        except NoEvidence:
            return self.ties.get(field_key(board))

    def similarity_of(self, entry: Entry, evidence: Evidence) -> Array | None:
        key = pair_key(entry)
        if entry.record.train and key not in self.similarity:
            with suppress(NoEvidence):
                self.similarity[key] = compute_similarity(entry, evidence)
        return np.array(self.similarity[key]) / 100 if key in self.similarity else None
