"""Would more data help?"""

from matplotlib.ticker import NullLocator

from bench.analysis.study import with_unit
from bench.explain.held_out import FEWEST_COMPOUNDS, HeldOut, error_draws, with_interval
from bench.reports.report import Report
from bench.runs.restore import FittedRun


def why_no_refit(run: FittedRun) -> str:
    if not run.fit.traits.learns:
        return "this model is a fixed equation, which learns nothing from training rows"
    return (
        f"the training set is too small to hold out a fifth of it (that takes {FEWEST_COMPOUNDS} "
        "compounds, or more where the model needs them)"
    )


def add_learning_curve(report: Report, run: FittedRun, held: HeldOut | None) -> None:
    report.section("Learning curve")
    if held is None or len(held.sizes) < 2:
        return report.not_applicable(why_no_refit(run))
    task = run.record.task
    metric = task.metric.upper()
    draws = error_draws(held.residuals, task.metric)
    curve = with_interval(draws, metric)
    curve.insert(0, "molecules", held.sizes)
    gain, low, high = with_interval(draws[:, -2:-1] - draws[:, -1:], "gain").iloc[0]
    verdict = (
        "More data of this kind would probably help."
        if low > 0
        else "These rows do not show that more data of this kind would help."
    )
    report.text(
        f"{verdict} Going from {held.sizes[-2]:,} to {held.sizes[-1]:,} molecules changed the "
        f"{with_unit(metric, task)} by {-gain:+.3g}, with a 95% interval of {-high:+.3g} to "
        f"{-low:+.3g}."
    )
    caption = (
        f"The model is fitted again to growing parts of its training set, and scored on "
        f"{held.residuals.shape[1]:,} training molecules that were held out ({held.folds} of 5 "
        "folds). The band is a 95% interval over those molecules; it omits the luck of the fit."
    )
    if run.tuned:
        caption += " The settings were tuned on all training rows, which flatters it a little."
    with report.figure("learning-curve", caption, curve, height=3.4) as axes:
        axes.fill_between(held.sizes, curve["low"], curve["high"], alpha=0.2, linewidth=0)
        axes.plot(held.sizes, curve[metric], "o-")
        axes.set(xscale="log", xlabel="Training molecules", ylabel=with_unit(metric, task))
        axes.set_xticks(held.sizes, [f"{size:,}" for size in held.sizes])
        axes.xaxis.set_minor_locator(NullLocator())
