"""Tanimoto similarity on Morgan fingerprints packed 64 bits to a word."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import rdFingerprintGenerator

from bench.chem.parse import parse_smiles
from bench.runtime import workers

Packed = NDArray[np.uint64]
_BLOCK_ROWS = 64
_WORTH_WORKERS = 10_000  # molecules
_WORTH_COMPILED_LOOPS = 100_000  # pairs; fewer take less time than numba's import
_BITS_IN_BYTE = np.array([byte.bit_count() for byte in range(256)], np.uint8)


def packed_fingerprints(smiles: Collection[str], radius: int = 2, bits: int = 2048) -> Packed:
    """One row for each SMILES. One that is no molecule raises ValueError."""
    work = partial(_fingerprints, radius, bits)
    return np.vstack([work([]), *workers.in_batches(work, list(smiles), _WORTH_WORKERS)])


def _fingerprints(radius: int, bits: int, smiles: Collection[str]) -> Packed:
    morgan = rdFingerprintGenerator.GetMorganGenerator(radius=radius, fpSize=bits)
    packed = np.zeros((len(smiles), -(-bits // 64)), np.uint64)
    for row, mol in zip(packed.view(np.uint8), list(map(parse_smiles, smiles)), strict=True):
        octets = np.packbits(morgan.GetFingerprintAsNumPy(mol))
        row[: len(octets)] = octets
    return packed


class Library:
    """Fingerprints laid out once, to be compared with many times."""

    def __init__(self, fingerprints: Packed) -> None:
        from bench.chem import popcount

        self._loops = popcount
        self.fingerprints = np.ascontiguousarray(fingerprints)
        self._tiles = popcount.tiled(self.fingerprints)
        self._counts = popcount.bit_counts(self.fingerprints)

    def similarities(self, queries: Packed, rows: int | None = None) -> NDArray[np.float64]:
        """Of each query to each fingerprint, or to the first `rows` of them."""
        if queries.shape[1] != self.fingerprints.shape[1]:
            raise ValueError("The fingerprints differ in length")
        queries = np.ascontiguousarray(queries)
        return np.asarray(self._loops.similarities(queries, self._tiles, self._counts[:rows]))

    def close_pairs(self, block: slice, cutoff: float) -> NDArray[np.int32]:
        """Each row of `block` with each earlier row at a Tanimoto distance of at most `cutoff`."""
        arguments = self.fingerprints[block], block.start, self._tiles, self._counts, float(cutoff)
        return np.asarray(self._loops.close_pairs(*arguments))


def tanimoto(a: Packed, b: Packed) -> NDArray[np.float64]:
    """The similarity of each row of `a` to each row of `b`, equal to RDKit's to the last bit."""
    if len(a) * len(b) >= _WORTH_COMPILED_LOOPS or a.shape[1] != b.shape[1]:
        return Library(b).similarities(a)
    shared = _bit_counts(a[:, None] & b)
    return np.asarray(shared / np.maximum(_bit_counts(a)[:, None] + _bit_counts(b) - shared, 1))


def _bit_counts(words: Packed) -> NDArray[np.int64]:
    octets = np.ascontiguousarray(words).view(np.uint8)
    return np.asarray(_BITS_IN_BYTE[octets].sum(axis=-1, dtype=np.int64))


def row_blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK_ROWS) for start in range(0, rows, _BLOCK_ROWS))


def nearest(query: Packed, reference: Packed) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """For each query its highest similarity, and the first reference row that has it."""
    best, position = np.empty(len(query)), np.empty(len(query), np.intp)
    few = len(query) * len(reference) < _WORTH_COMPILED_LOOPS
    compare = partial(tanimoto, b=reference) if few else Library(reference).similarities
    for block in row_blocks(len(query)):
        similarity = compare(query[block])
        best[block], position[block] = similarity.max(axis=1), similarity.argmax(axis=1)
    return best, position


def lower_triangle(fingerprints: Packed) -> Iterator[tuple[int, NDArray[np.float64]]]:
    """Each row's number and its similarity to the rows before it, without the whole matrix."""
    library = Library(fingerprints)
    for block in row_blocks(len(fingerprints)):
        similarity = library.similarities(fingerprints[block], block.stop)
        for number, row in enumerate(similarity, block.start):
            yield number, row[:number]
