"""What a recipe's objects say of themselves. They are built in a worker, and asked there."""

from collections.abc import Iterator
from typing import Any

from bench import catalog
from bench.contracts import Featurizer, Lookup, Pretrained, Pretraining
from bench.prediction import estimators
from bench.runs.plan import Plan, Traits


def _within(part: Any) -> Iterator[Any]:
    """An object, and all that it is made of, such as the members of an ensemble."""
    yield part
    if hasattr(part, "fit") or isinstance(part, Featurizer | Lookup | Pretrained):
        part = {} if isinstance(part, type) else getattr(part, "__dict__", {})
    if isinstance(part, dict | list | tuple):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _within(inner)


def _parts(plan: Plan, featurizers: catalog.Config) -> list[Any]:
    return list(_within([estimators.new_model(plan), *map(catalog.build, featurizers.values())]))


def traits(plan: Plan, featurizers: catalog.Config, n_rows: int, n_columns: int) -> Traits:
    wrapped, parts = estimators.new_model(plan), _parts(plan, featurizers)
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
    return list(dict.fromkeys(found))


def outside_versions(plan: Plan, featurizers: catalog.Config) -> dict[str, str]:
    programs = (part for part in _parts(plan, featurizers) if hasattr(part, "outside_versions"))
    return {name: text for each in programs for name, text in each.outside_versions().items()}
