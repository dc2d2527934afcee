"""From two names, of runs or of methods, to the pairs of entries that they stand for."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bench.errors import InputError, unknown_name

from ..entries import Board, Entry, boards_of, grouped
from ..evidence import Evidence, NoEvidence
from .methods import default_trains, property_of

log = logging.getLogger(__name__)
_DEFAULT_FEATURIZER = "rdkit"
Pair = tuple[Entry, Entry]


class UnknownSide(InputError):
    """No run or method has the name."""


@dataclass(frozen=True)
class Side:
    name: str
    run: Entry | None = None  # None for a method

    def on(self, board: Board) -> list[Entry]:
        if self.run:
            return [entry for entry in board.entries if entry is self.run]
        return [entry for entry in board.listed if entry.method == self.name]


def side_named(text: str, entries: Sequence[Entry]) -> Side:
    """A run by its id or the start of it, a method by its key, or a plain method by its model."""
    methods = {entry.method.replace(" ", ""): entry.method for entry in entries}
    if run := next((entry for entry in entries if entry.id == text), None):
        return Side(run.id, run)
    for key in (text.replace(" ", ""), f"{text}/{_DEFAULT_FEATURIZER}"):
        if key in methods:
            return Side(methods[key])
    sides = [Side(name) for name in {e.method for e in entries if e.record.model == text}]
    sides = sides or [Side(entry.id, entry) for entry in entries if entry.id.startswith(text)]
    if len(sides) > 1:
        raise InputError(f"{text!r} could be any of: {'; '.join(sorted(s.name for s in sides))}")
    if not sides:
        raise UnknownSide(unknown_name("run or method", text, methods.values()))
    return sides[0]


def _pair_on(board: Board, sides: Sequence[Side], trains: Collection[str]) -> Pair | None:
    """Methods meet on one training set: one of `trains`, or else the largest that both have."""

    def preference(pair: Pair) -> tuple[object, ...]:
        size = max(entry.record.train.n if entry.record.train else 0 for entry in pair)
        ours = any(entry.train_name in trains for entry in pair)
        return ours, size, *((entry.is_local, entry.last_given) for entry in pair)

    pairs = [
        (first, second)
        for first in sides[0].on(board)
        for second in sides[1].on(board)
        if len({first.train_name, second.train_name} - {""}) < 2
    ]
    return max(pairs, key=preference, default=None)


def pairs_of(
    sides: Sequence[Side], entries: Sequence[Entry], evidence: Evidence, tasks: Collection[str]
) -> list[Pair]:
    """One pair on each test set that both sides have, within one property."""
    if sides[0].run and sides[1].run:
        return [(sides[0].run, sides[1].run)]
    by_set = {}
    for board in sorted(boards_of(entries), key=lambda board: board.latest.last_given):
        if not tasks or {board.task.name, property_of(board.latest, evidence)} & set(tasks):
            trains = default_trains(board.task.name, board.entries, evidence)
            if pair := _pair_on(board, sides, trains):  # a later version takes the place
                by_set[board.task.name, board.test.name] = pair
    pairs = [by_set[key] for key in sorted(by_set)]
    if not pairs:
        where = f" of {', '.join(tasks)}" if tasks else ""
        names = " and ".join(side.name for side in sides)
        raise NoEvidence(f"{names} have no training and test set{where} in common.")
    by_property = grouped(pairs, lambda pair: property_of(pair[0], evidence))
    chosen, *others = sorted(by_property, key=lambda name: (-len(by_property[name]), name))
    if others:
        log.info("Comparing on %s. For %s, add --task %s.", chosen, ", ".join(others), others[0])
    return by_property[chosen]
