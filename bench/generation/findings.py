"""What a generation found, and its figures in words."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from bench.dataset import Benchmark
from bench.generation import quality
from bench.generation.corpus import Corpus
from bench.generation.generator import Generated
from bench.generation.request import Request
from bench.records.schema import Record
from bench.scoring import Scores


@dataclass(frozen=True)
class Findings:
    benchmark: Benchmark
    request: Request
    corpus: Corpus
    generated: Generated
    samples: pd.DataFrame  # as in `samples.csv`
    head_scores: Scores  # on the test set
    judge: Record
    folder: Path

    @property
    def summary(self) -> pd.DataFrame:
        return quality.summarise(self.samples)

    def headlines(self) -> list[str]:
        def amount(value: float) -> str:
            return f"{value:.4g} {self.benchmark.task.unit}".rstrip()

        head, summary = self.head_scores, self.summary
        lines = [
            f"Aimed at {row.low:g} to {amount(row.high)}, {row.drawn:,} drawn: "
            f"{row.valid:.1f}% valid, {row.unique_and_new:.1f}% unique and new, median SA score "
            f"{row.sa_median:.2f}. Judged {amount(row.judged_mean)} on average, and "
            f"{row.judged_in_range:.1f}% in the range."
            for row in summary.itertuples()
        ]
        lines += [
            f"Samples aimed at {row.upper} less those aimed at {row.lower}: "
            f"{amount(row.difference)} as judged (standard error {row.se:.2g})."
            for row in quality.differences(summary).itertuples()
        ]
        low, high = head.intervals["mae"]
        return [
            *lines,
            f"Property head on the {head.n:,} test molecules: MAE {amount(head.mae)} "
            f"(95% interval {low:.4g} to {high:.4g}).",
            f"Judge ({self.judge.model}, run {self.judge.run_id}) on the same: "
            f"MAE {amount(self.judge.scores.mae)}.",
            f"Training took {self.generated.cpu_seconds / 60:.1f} minutes of CPU time.",
        ]
