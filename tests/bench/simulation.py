"""How often the statistics are wrong, and how often they find a real gap.

`python tests/bench/simulation.py` prints the rates of docs/comparing.md. Tests run fewer trials.
"""

import numpy as np

from bench.scoring.bootstrap import mean_intervals
from bench.scoring.overall import Overall, SetErrors
from bench.scoring.statistics import against_best, paired_difference, repeated_measures

SEVEN_SETS = [(100, "rmse"), (32, "rmse"), (71, "rmse"), (500, "rmse"), (435, "rmse")]
SEVEN_SETS += [(2170, "mae"), (1997, "mae")]


def draw(rng, shape, tails):
    """With variance 1. Heavy tails are Student's t with 5 degrees of freedom."""
    return rng.normal(size=shape) if tails == "normal" else rng.standard_t(5, shape) * 0.6**0.5


def equal_methods(rng, methods, n, tails="normal"):
    """Errors that share the hard molecules, as real ones do: any two correlate by 0.64."""
    return 0.8 * draw(rng, n, tails) + 0.6 * draw(rng, (methods, n), tails)


def rate(trials, happens):
    rng = np.random.default_rng(0)
    return np.mean([happens(rng) for _ in range(trials)], axis=0)


def rmse_covered(trials, n, tails):
    low, high = mean_intervals(draw(np.random.default_rng(0), (n, trials), tails) ** 2)
    return np.mean((low <= 1) & (high >= 1))


def called_worse(trials, n, methods=20, tails="normal", worse=1.0, metric="rmse"):
    """How often any method is called worse than the best, and how often the first is."""

    def board(rng):
        errors = equal_methods(rng, methods, n, tails)
        errors[0] *= worse
        tied = [gap.tied for gap in against_best(errors, metric)]
        return not all(tied), not tied[0]

    return rate(trials, board)


def pair_covered(trials, n, tails, worse):
    def pair(rng):
        first, second = equal_methods(rng, 2, n, tails)
        low, high = paired_difference(worse * first, second, "rmse").interval
        return low <= worse - 1 <= high

    return rate(trials, pair)


def validated_worse(trials, protocol, n=300, methods=10, worse=1.0):
    """A molecule keeps most of its error from one fit to the next, as with real models."""

    def board(rng):
        lasting = equal_methods(rng, methods, n)
        if protocol == "5 x 5":
            parts = [part for _ in range(5) for part in np.array_split(rng.permutation(n), 5)]
        else:
            parts = [rng.permutation(n)[: round(0.3 * n)] for _ in range(50)]
        errors = lasting[:, np.array(parts)]
        errors += 0.2 * rng.normal(size=errors.shape)
        errors[0] *= worse
        tied = repeated_measures(np.mean(errors**2, axis=-1) ** 0.5, len(parts[0]) / n).tied
        return not tied.all(), not tied[0]

    return rate(trials, board)


def ranked_worse(trials, sets=SEVEN_SETS, methods=12, tails="normal", worse=1.0):
    """As `called_worse`, and how often the last method's interval holds its true score."""

    def ranking(rng):
        scales = np.array([worse, *[1] * (methods - 1), 2])[:, None]  # the baseline comes last
        errors = [scales * equal_methods(rng, methods + 1, n, tails) for n, _ in sets]
        ids = np.split(np.arange(sum(n for n, _ in sets)), np.cumsum([n for n, _ in sets]))

        def overall(rows):
            each = zip(errors, sets, ids, strict=False)
            return Overall([SetErrors(e[rows], metric, own) for e, (_, metric), own in each])

        untied = overall(slice(methods)).p_values() < 0.05
        low, high = overall(slice(-2, None)).intervals(1)[0]
        return untied.any(), untied[0], low <= 0.5 <= high

    return rate(trials, ranking)


if __name__ == "__main__":
    for tails in ("normal", "heavy"):
        for n in (32, 100):
            print(f"{tails} errors, n = {n}")
            print("  RMSE interval covers", rmse_covered(10_000, n, tails))
            print("  pair's interval covers", *(pair_covered(2000, n, tails, w) for w in (1, 1.2)))
            for methods in (2, 20, 60):
                print(f"  any of {methods} called worse", called_worse(1000, n, methods, tails)[0])
        print("  10% worse found, n = 1,000", called_worse(300, 1000, 20, tails, 1.1)[1])
        print("  seven sets: any called worse, covered", ranked_worse(300, tails=tails)[::2])
        print("  seven sets: 10% worse found", ranked_worse(100, tails=tails, worse=1.1)[1])
    for protocol in ("5 x 5", "nested"):
        print(protocol, "any called worse", validated_worse(1000, protocol)[0])
        print(protocol, "10% worse found", validated_worse(300, protocol, 1000, worse=1.1)[1])
