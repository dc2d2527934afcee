"""Molecules as sequences of SELFIES symbols, and back."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import selfies
from rdkit import Chem

from bench.chem.parse import parse_smiles
from bench.features import Array

PAD, START, END, UNKNOWN = range(4)
_FIRST_SYMBOL = 4

Symbols = Sequence[str]


def flat_smiles(smiles: str) -> str:
    """Canonical SMILES without stereochemistry, which the generator does not learn."""
    return str(Chem.MolToSmiles(parse_smiles(smiles), isomericSmiles=False))


def to_symbols(smiles: str) -> Symbols:
    """The SELFIES symbols of a flat SMILES. Empty where SELFIES cannot write the molecule."""
    try:
        return tuple(map(sys.intern, selfies.split_selfies(selfies.encoder(smiles))))
    except selfies.EncoderError:
        return ()


@dataclass(frozen=True)
class Vocabulary:
    symbols: tuple[str, ...]

    @classmethod
    def of(cls, molecules: Iterable[Symbols]) -> "Vocabulary":
        return cls(tuple(sorted({symbol for molecule in molecules for symbol in molecule})))

    def __len__(self) -> int:
        return _FIRST_SYMBOL + len(self.symbols)

    def encode(self, molecules: Iterable[Symbols]) -> list[Array]:
        """The tokens of each molecule, closed by END."""
        numbers = {symbol: number for number, symbol in enumerate(self.symbols, _FIRST_SYMBOL)}
        return [
            np.array([*(numbers.get(symbol, UNKNOWN) for symbol in molecule), END], np.int32)
            for molecule in molecules
        ]

    def decode(self, tokens: Array) -> str:
        """The flat SMILES, or "" unless the tokens reach END and spell a molecule."""
        ends = np.flatnonzero(tokens == END)
        if not len(ends) or (tokens[: ends[0]] < _FIRST_SYMBOL).any():
            return ""
        text = "".join(self.symbols[token - _FIRST_SYMBOL] for token in tokens[: ends[0]])
        try:
            return flat_smiles(selfies.decoder(text))
        except (selfies.DecoderError, ValueError):
            return ""


def pad(sequences: Sequence[Array]) -> Array:
    batch = np.full((len(sequences), max(map(len, sequences))), PAD, np.int32)
    for row, sequence in zip(batch, sequences, strict=True):
        row[: len(sequence)] = sequence
    return batch


@dataclass(frozen=True)
class Examples:
    """Molecules as the network takes them."""

    tokens: list[Array]
    values: Array  # standardised; NaN for an unlabelled molecule

    @property
    def lengths(self) -> Array:
        return np.array([len(sequence) for sequence in self.tokens])

    def batch(self, positions: Array) -> tuple[Array, Array]:
        return pad([self.tokens[p] for p in positions]), self.values[positions].astype(np.float32)
