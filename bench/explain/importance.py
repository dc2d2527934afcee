"""Which features the model leans on: by its trees' splits, and by shuffling them."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes

from bench.analysis.study import with_unit
from bench.explain.held_out import HeldOut, error_draws, with_interval
from bench.explain.learning_curve import why_no_refit
from bench.explain.shuffling import MOST_COLUMNS, Target
from bench.reports.report import Report, draw_bars
from bench.runs.restore import FittedRun
from bench.runtime import workers

_DRAWN = 15


def gini_importance(run: FittedRun) -> pd.DataFrame | None:
    model, columns = run.model.fitted().estimator, run.training_data()[0].columns
    # A plain scikit-learn estimator lies inside the harness's adapter.
    owners = (model, getattr(model, "estimator", model))
    found = [each.feature_importances_ for each in owners if hasattr(each, "feature_importances_")]
    if not found or len(found[0]) != len(columns):
        return None
    table = pd.DataFrame({"feature": columns, "importance": found[0] / (found[0].sum() or 1)})
    return table.sort_values("importance", ascending=False, kind="stable")


def permutation_importance(held: HeldOut, targets: Sequence[Target], metric: str) -> pd.DataFrame:
    rises = error_draws(held.shuffled, metric) - error_draws(held.residuals[-1:], metric)
    table = with_interval(rises, "importance")
    table.insert(0, "feature", [target.name for target in targets])
    return table.sort_values("importance", ascending=False, kind="stable")


def add_importance(
    report: Report, run: FittedRun, held: HeldOut | None, targets: Sequence[Target]
) -> None:
    report.section("Importance of features")
    if not run.fit.traits.learns:
        return report.not_applicable(why_no_refit(run))
    if not targets:
        return report.not_applicable("this model is given no columns of features that vary")
    report.text(
        "Features that carry the same information share the credit, so a low rank does not show "
        "that a property is irrelevant."
    )
    gini = workers.call(gini_importance, run)
    if gini is None:
        report.not_applicable(
            "Gini importance is for models made of trees, and this one gives none"
        )
    else:
        caption = "Gini importance: each feature's share of what the trees' splits gained."
        with report.figure("gini", caption, gini, _height(gini)) as axes:
            _draw(axes, gini, "Share of the gain")
    if held is None:
        return report.not_applicable(f"for permutation importance, {why_no_refit(run)}")
    task = run.record.task
    table = permutation_importance(held, targets, task.metric)
    caption = (
        f"Permutation importance: how far the error on {held.shuffled.shape[-1]:,} held-out "
        "training molecules rises when a feature is shuffled, with its 95% interval. Of many "
        f"columns, the {MOST_COLUMNS} that move the predictions most are measured."
    )
    with report.figure("permutation", caption, table, _height(table)) as axes:
        top = _draw(axes, table, with_unit(f"Rise in {task.metric.upper()}", task))
        axes.hlines(range(len(top)), top["low"], top["high"], color="black", linewidth=1)


def _height(table: pd.DataFrame) -> float:
    return 0.9 + 0.22 * min(len(table), _DRAWN)


def _draw(axes: Axes, table: pd.DataFrame, label: str) -> pd.DataFrame:
    top = table.head(_DRAWN)
    draw_bars(axes, top["feature"], top["importance"])
    axes.set_xlabel(label)
    return top
