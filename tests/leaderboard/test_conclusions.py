import pytest

from bench.leaderboard.entries import load_entries
from bench.leaderboard.evidence import Evidence
from bench.leaderboard.papers.conclusions import Cell, Claim, findings


@pytest.mark.parametrize(
    ("error", "expects_gain", "verdict"),
    [
        (10, True, "holds"),
        (19.5, True, "not shown"),
        (40, True, "does not hold: the reverse is seen"),
        (10, False, "does not hold: there is a gain"),
        (19.5, False, "holds: no gain is seen"),
    ],
)
def test_a_claim_is_judged_on_the_matches_that_have_been_run(world, error, expects_gain, verdict):
    world.run("first", error)
    world.run("second", 20, draw=1)
    first, second, absent = (
        [Cell("train", "rdkit", model)] for model in ("first", "second", "absent")
    )
    claim = Claim("", "", expects_gain, ["made_up"], [(first, second), (first, absent)])
    (found,) = findings(claim, load_entries(world.results), Evidence())
    assert found.difference.value == pytest.approx(error - 20)
    assert (len(found.first), found.verdict(claim)) == (1, verdict)
