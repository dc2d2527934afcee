import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from bench.baselines.models.ensemble import Ensemble, convex_weights, least_absolute_weights
from bench.baselines.models.forest import ExtraTrees
from bench.contracts import Diverged, Model
from bench.errors import InputError
from bench.features import Features


class Spy(Model):
    fitted_on = []  # noqa: RUF012

    def __init__(self, answer=0.0):
        self.answer = answer

    def fit(self, X, y):
        self.fitted_on.append(len(X))
        return self

    def predict(self, X):
        return np.full(len(X), self.answer)


class ClosedForm(Spy):
    def leave_one_out(self, positions):
        return np.zeros(len(positions))


def test_weights_are_the_best_convex_ones():
    errors = np.random.default_rng(0).normal(size=(200, 2)) * [1, 2] + 0.3
    shares = np.linspace(0, 1, 1001)
    best = shares[np.square(errors @ [shares, 1 - shares]).sum(axis=0).argmin()]
    np.testing.assert_allclose(convex_weights(errors), [best, 1 - best], atol=1e-3)
    assert convex_weights(errors[:, :1] * [1, 2]).tolist() == [1, 0]
    assert convex_weights(0 * errors).sum() == 1


def test_weights_for_the_absolute_error_ignore_a_few_wild_misses():
    errors = np.random.default_rng(0).normal(size=(400, 2)) * [1, 2]
    errors[:4, 0] = 100
    shares = np.linspace(0, 1, 1001)
    best = shares[np.abs(errors @ [shares, 1 - shares]).sum(axis=0).argmin()]
    assert convex_weights(errors)[0] < 0.1 < 0.5 < best
    np.testing.assert_allclose(least_absolute_weights(errors), [best, 1 - best], atol=0.02)


def test_a_member_that_memorises_earns_no_weight(synthetic):
    X, _, _ = synthetic(300)
    y = X.matrix()[:, 0] + np.random.default_rng(1).normal(0, 0.3, 300)
    members = {"line": {"model": LinearRegression()}, "echo": {"model": KNeighborsRegressor(1)}}
    assert Ensemble(members).fit(X, y).notes_["weights"]["echo"] < 0.1


def test_members_on_their_own_blocks_add_up(synthetic):
    X, y, _ = synthetic(600)
    members = {
        block: {"model": LinearRegression(), "features": [block]} for block in ("table", "counts")
    }
    model = Ensemble(members).fit(X, y)
    alone = {name: LinearRegression().fit(X.named([name]).matrix(), y) for name in members}
    expected = sum(
        model.weights_[name] * line.predict(X.named([name]).matrix())
        for name, line in alone.items()
    )
    np.testing.assert_allclose(model.predict(X), expected, atol=1e-4)
    assert 0 < model.weights_["counts"] < model.weights_["table"]


@pytest.mark.parametrize(
    ("member", "max_held_out", "sizes"),
    [(Spy(), 2000, [100] + [80] * 5), (Spy(), 30, [100, 80, 80]), (ClosedForm(), 2000, [100])],
)
def test_fits_no_more_than_it_needs(synthetic, member, max_held_out, sizes):
    Spy.fitted_on.clear()
    Ensemble({"spy": {"model": member}}, max_held_out=max_held_out).fit(*synthetic(100)[:2])
    assert Spy.fitted_on == sizes


def test_a_member_that_is_not_refitted_is_the_mean_of_its_folds(synthetic):
    X, y, _ = synthetic(100)
    Spy.fitted_on.clear()
    Ensemble({"spy": {"model": Spy(), "refit": False}}).fit(X, y)
    assert Spy.fitted_on == [80] * 5
    model = Ensemble({"mean": {"model": DummyRegressor(), "refit": False}}).fit(X, y)
    np.testing.assert_allclose(model.predict(X), y.mean())


def test_seed_and_threads_reach_the_members(synthetic):
    for member, inside in ((ExtraTrees(3), ""), (DecisionTreeRegressor(), "estimator__")):
        model = Ensemble({"one": {"model": member}}).set_params(random_state=7, n_jobs=2)
        parameters = model.fit(*synthetic(20)[:2]).fitted_["one"][0].get_params()
        assert parameters[f"{inside}random_state"] == 7
        assert parameters.get("n_jobs", 2) == 2


def test_aims_at_what_a_trusted_source_would_measure(synthetic):
    X, _, _ = synthetic(400)
    truth, trusted = X.matrix()[:, 0].astype(float), np.arange(400) < 40
    members = {"line": {"model": LinearRegression()}, "mean": {"model": DummyRegressor()}}
    model = Ensemble(members, aim_at_trusted=True)
    model.fit(Features(X.rows.assign(trusted=trusted), X.blocks), truth + ~trusted)
    np.testing.assert_allclose(model.predict(X), truth, atol=1e-4)
    assert model.notes_["held_out"] == 40
    assert model.fit(X, truth).notes_["held_out"] == 400  # a set without marks is all trusted


def test_each_other_source_gets_an_offset_of_its_own(synthetic):
    X, _, _ = synthetic(300)
    truth, offset = X.matrix()[:, 0].astype(float), np.arange(300) % 3
    rows = X.rows.assign(trusted=offset == 0, source=np.array(list("abc"))[offset])
    known = Features(rows, X.blocks)
    model = Ensemble({"line": {"model": LinearRegression()}}, aim_at_trusted=True)
    np.testing.assert_allclose(model.fit(known, truth + offset).predict(known), truth, atol=1e-4)


class Weighed(Spy):
    def fit(self, X, y, sample_weight=None):
        self.weights_ = sample_weight
        return self


def test_a_pool_weighs_its_noisy_sources_down(synthetic):
    X, _, _ = synthetic(900)
    source = np.arange(900) % 3
    rows = X.rows.assign(source=np.array(list("abc"))[source], trusted=source == 0)
    y = np.random.default_rng(0).normal(0, np.array([1, 1, 3])[source])
    model = Ensemble({"one": {"model": Weighed()}})
    model.fit(Features(rows.assign(borrowed=source > 0), X.blocks), y)
    np.testing.assert_allclose(model.fitted_["one"][0].weights_[:3], [1, 1, 1 / 9], rtol=0.35)
    assert list(model.other_sources_) == ["b", "c"]
    assert set(source[model.out_of_fold_[0]]) == {0}


def test_weights_are_learned_on_rows_that_no_network_saw(synthetic):
    X, y, _ = synthetic(100)
    known = Features(X.rows.assign(seen=np.arange(100) >= 30), X.blocks)
    model = Ensemble({"spy": {"model": Spy()}}).fit(known, y)
    assert sorted(model.out_of_fold_[0]) == list(range(30))


def test_a_bound_that_is_met_is_no_error(synthetic):
    X, _, _ = synthetic(40)
    bounded = Features(X.rows.assign(relation=">"), X.blocks)
    members = {"above": {"model": Spy(5.0)}, "below": {"model": Spy(-0.1)}}
    assert Ensemble(members).fit(bounded, np.zeros(40)).notes_["weights"]["above"] == 1


class Echo(Spy):
    def fit(self, X, y):
        self.labels_ = y
        return self

    def predict(self, X):
        return np.full(len(X), self.labels_.max())

    def leave_one_out(self, positions):
        return self.labels_[positions]


@pytest.mark.parametrize("aim_at_trusted", [False, True])
def test_a_member_is_not_fitted_on_the_sources_that_it_leaves_out(synthetic, aim_at_trusted):
    X, _, _ = synthetic(60)
    y = np.arange(60.0)[::-1]
    known = Features(X.rows.assign(trusted=y < 20, source=np.where(y < 40, "a", "b")), X.blocks)
    members = {"echo": {"model": Echo(), "without_sources": ["b"]}}
    model = Ensemble(members, aim_at_trusted=aim_at_trusted).fit(known, y)
    assert set(model.predict(X)) == {39}
    # Leaving one out serves only if the member has seen every held-out row.
    assert (model.notes_["stacked"]["rmse"] == 0) == aim_at_trusted


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"members": {}}, "needs `members`"),
        ({"members": {"a": Spy()}}, "must hold `model`"),
        ({"members": {"a": {"model": Spy(), "feature": ["table"]}}}, "may hold `features`"),
        ({"members": {"a": {"model": Spy(), "features": ["tabel"]}}}, "Did you mean table"),
        ({"members": {"a": {"model": Spy()}}, "folds": 1}, "2 folds"),
    ],
)
def test_refuses_a_faulty_recipe(synthetic, settings, message):
    with pytest.raises(InputError, match=message):
        Ensemble(**settings).fit(*synthetic(10)[:2])


def test_names_the_member_that_diverged(synthetic):
    with pytest.raises(Diverged, match="wild"):
        Ensemble({"wild": {"model": Spy(np.nan)}}).fit(*synthetic(10)[:2])
