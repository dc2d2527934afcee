"""What a recipe's objects say of themselves. They are built in a worker, and asked there."""

from typing import Any

from bench import catalog
from bench.contracts import Pretrained, Pretraining
from bench.prediction import estimators
from bench.prediction.trust import members
from bench.runs.plan import Plan, Traits


def _parts(plan: Plan, featurizers: catalog.Config) -> list[Any]:
    """The model, and then all that it and the featurizers are made of."""
    model = estimators.new_model(plan)
    return [model, *members([model, *map(catalog.build, featurizers.values())])]


def traits(plan: Plan, featurizers: catalog.Config, n_rows: int, n_columns: int) -> Traits:
    wrapped, *parts = _parts(plan, featurizers)
    model = wrapped.model if plan.transformers else wrapped
    return Traits(
        model.accepts,
        model.learns,
        model.learns_bounds,
        model.caveat,
        model.estimate_memory(n_rows, n_columns),
        is_pretrained=any(isinstance(part, Pretrained) for part in parts),
        runs_a_program=any(hasattr(part, "outside_versions") for part in parts),
    )


def pretraining(plan: Plan, featurizers: catalog.Config, property: str) -> list[Pretraining]:
    found = (
        p.pretraining(property) for p in _parts(plan, featurizers) if isinstance(p, Pretrained)
    )
    return sorted(set(found), key=lambda each: each.name)


def outside_versions(plan: Plan, featurizers: catalog.Config) -> dict[str, str]:
    programs = (part for part in _parts(plan, featurizers) if hasattr(part, "outside_versions"))
    return {name: text for each in programs for name, text in each.outside_versions().items()}
