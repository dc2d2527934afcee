"""Tanimoto similarity on Morgan fingerprints packed 64 bits to a word."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import rdFingerprintGenerator

from bench.chem.parse import parse_smiles

Packed = NDArray[np.uint64]
_BLOCK_ROWS = 64


def packed_fingerprints(smiles: Collection[str], radius: int = 2, bits: int = 2048) -> Packed:
    """One row for each SMILES. One that is no molecule raises ValueError."""
    morgan = rdFingerprintGenerator.GetMorganGenerator(radius=radius, fpSize=bits)
    packed = np.zeros((len(smiles), -(-bits // 64)), np.uint64)
    for row, text in zip(packed.view(np.uint8), smiles, strict=True):
        octets = np.packbits(morgan.GetFingerprintAsNumPy(parse_smiles(text)))
        row[: len(octets)] = octets
    return packed


def tanimoto(a: Packed, b: Packed) -> NDArray[np.float64]:
    """The similarity of each row of `a` to each row of `b`, equal to RDKit's to the last bit."""
    from bench.chem.popcount import fill_tanimoto

    if a.shape[1] != b.shape[1]:
        raise ValueError("The fingerprints differ in length")
    similarity = np.empty((len(a), len(b)))
    fill_tanimoto(np.ascontiguousarray(a), np.ascontiguousarray(b), similarity)
    return similarity


def row_blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK_ROWS) for start in range(0, rows, _BLOCK_ROWS))


def nearest(query: Packed, reference: Packed) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """For each query its highest similarity, and the first reference row that has it."""
    best, position = np.empty(len(query)), np.empty(len(query), np.intp)
    for block in row_blocks(len(query)):
        similarity = tanimoto(query[block], reference)
        best[block], position[block] = similarity.max(axis=1), similarity.argmax(axis=1)
    return best, position


def lower_triangle(fingerprints: Packed) -> Iterator[tuple[int, NDArray[np.float64]]]:
    """Each row's number and its similarity to the rows before it, without the whole matrix."""
    for block in row_blocks(len(fingerprints)):
        similarity = tanimoto(fingerprints[block], fingerprints[: block.stop])
        for number, row in enumerate(similarity, block.start):
            yield number, row[:number]
