import numpy as np
import pandas as pd
import pytest

from bench.baselines.models.multitask import Multitask
from bench.baselines.pretrained.layer import PROPERTIES
from bench.baselines.pretrained.regression import Problem, Solution
from bench.errors import InputError, Unsuitable
from bench.features import Block, Features

AZ, EMBEDDING = PROPERTIES.index("az"), len(PROPERTIES)


def made_up(n, seed=0, size=8, **rows):
    values = np.random.default_rng(seed).normal(size=(n, EMBEDDING + size)).astype(np.float32)
    block = Block("pretrained", "table", tuple(map(str, range(values.shape[1]))), values)
    return Features(pd.DataFrame({"smiles": "C", **rows}, range(n)), (block,)), values


def noise(n, sd, seed=9):
    return np.random.default_rng(seed).normal(0, sd, n)


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


NEW, FRESH = made_up(300, seed=1)


def test_a_few_rows_suffice_where_a_head_fits():
    X, values = made_up(12)
    model = Multitask().fit(X, values[:, AZ] + 3 + noise(12, 0.1))
    assert rmse(model.predict(NEW) - FRESH[:, AZ] - 3) < 0.2


@pytest.mark.parametrize("metric", ["rmse", "mae"])
@pytest.mark.parametrize("unit", [1e-6, 1e4])
def test_learns_what_no_head_knows_in_any_unit(metric, unit):
    def truth(values):
        return unit * (100 + np.abs(values[:, EMBEDDING]) + values[:, EMBEDDING + 1])

    X, values = made_up(500)
    y = truth(values) + noise(500, 0.1 * unit)
    model = Multitask(centres=200, metric=metric).fit(X, y)
    error = rmse(model.predict(NEW) - truth(FRESH))
    assert error < 0.4 * unit
    positions, left_out = model.out_of_fold_
    assert rmse(left_out - y[positions]) == pytest.approx(error, rel=0.3)


def test_bounds_are_not_taken_for_values():
    X, values = made_up(400)
    y = values[:, EMBEDDING] + noise(400, 0.2)
    bounded = Features(X.rows.assign(relation=np.where(y > 0.3, ">", "=")), X.blocks)
    errors = [
        rmse(Multitask(centres=50).fit(each, y.clip(max=0.3)).predict(NEW) - FRESH[:, EMBEDDING])
        for each in (bounded, X)
    ]
    assert errors[0] < 0.5 * errors[1]


def test_another_column_informs_the_target_and_is_predicted():
    X, values = made_up(80, size=40)
    new, fresh = made_up(300, seed=1, size=40)
    hidden, truth = (each[:, EMBEDDING:].sum(axis=1) / 6 for each in (values, fresh))
    y, also = hidden + noise(80, 1.0), np.where(np.arange(80) < 75, 10 * hidden, np.nan)
    model = Multitask().fit(Features(X.rows.assign(**{"also:logD": also}), X.blocks), y)
    assert rmse(model.predict(new) - truth) < 0.8 * rmse(Multitask().fit(X, y).predict(new) - truth)
    assert np.corrcoef(model.extra_columns(new, model.predict(new))["also:logD"], truth)[0, 1] > 0.8


def test_each_source_has_its_own_offset_and_noise():
    source = np.arange(600) % 3
    X, values = made_up(600, trusted=source == 0, source=np.array(list("abc"))[source])
    y = (
        values[:, EMBEDDING]
        + np.array([0, 2, -1])[source]
        + noise(600, np.where(source > 1, 1, 0.2))
    )
    model = Multitask(centres=50).fit(X, y)
    assert rmse(model.predict(NEW) - FRESH[:, EMBEDDING]) < 0.15
    assert model.notes_["noise_sd"]["c"] > 2.5 * model.notes_["noise_sd"]["b"]


def test_a_head_that_memorised_its_rows_is_not_believed():
    seen = np.arange(500) >= 100
    X, values = made_up(500, seen=seen)
    y = values[:, EMBEDDING] + noise(500, 0.5)
    values[seen, AZ] = y[seen]
    model = Multitask(centres=50).fit(X, y)
    fooled = Multitask(centres=50).fit(Features(X.rows.drop(columns="seen"), X.blocks), y)
    errors = [rmse(each.predict(NEW) - FRESH[:, EMBEDDING]) for each in (model, fooled)]
    assert errors[0] < 0.7 * errors[1]
    assert list(model.out_of_fold_[0]) == list(range(100))


def test_leaving_a_row_out_in_closed_form_equals_a_refit():
    design, y = np.random.default_rng(0).normal(size=(30, 5)), noise(30, 1)
    ones = np.ones(30, bool)
    problem = Problem(design, ones[:5], np.column_stack([y, y]), 0 * ones, ones, ones)
    found = Solution(problem, 1.0 * ones, design.T @ design, 2.0, 1.0).left_out(np.array([0]))
    rest = design[1:]
    assert found == pytest.approx(
        design[0] @ np.linalg.solve(rest.T @ rest + np.eye(5) / 2, rest.T @ y[1:])
    )


@pytest.mark.parametrize("n", [1, 2, 30])
def test_equal_labels_are_predicted(n):
    model = Multitask().fit(made_up(n)[0], np.full(n, 7.0))
    np.testing.assert_allclose(model.predict(NEW), 7, atol=1e-6)


def test_refuses_other_features_and_faulty_settings():
    with pytest.raises(Unsuitable, match="featurizer pretrained"):
        Multitask().fit(Features(NEW.rows, ()), np.zeros(300))
    with pytest.raises(InputError, match="mae"):
        Multitask(metric="mea").fit(NEW, np.zeros(300))
