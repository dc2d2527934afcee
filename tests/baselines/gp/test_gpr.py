import gc
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import integers

from bench.baselines.models.gaussian import cholesky
from bench.baselines.models.gaussian.kernel import min_max
from bench.baselines.models.gaussian.points import TableScaler
from bench.baselines.models.gaussian.posterior import Exact, Sparse
from bench.baselines.models.gpr import GPR
from bench.baselines.models.gpr_sparse import SparseGPR
from bench.contracts import Diverged
from bench.errors import InputError, MissingExtra
from bench.features import Features

try:
    from bench.baselines.models.gaussian import learning
except MissingExtra:
    pytest.skip("needs the deep extra", allow_module_level=True)

QUICK = {"steps": 3, "batch_size": 64}
BOTH = [GPR(**QUICK), SparseGPR(inducing=70, **QUICK)]


@pytest.fixture(autouse=True)
def small_tiles(monkeypatch):
    """So that a hundred rows span several tiles, the last one ragged."""
    monkeypatch.setattr(cholesky, "TILE", 32)


@pytest.fixture
def factorisations(monkeypatch):
    made, original = [], cholesky.TiledCholesky.__init__

    def counted(self, tile, diagonal):
        made.append(len(diagonal))
        original(self, tile, diagonal)

    monkeypatch.setattr(cholesky.TiledCholesky, "__init__", counted)
    return made


@given(arrays(np.uint16, (5, 7), elements=integers(0, 3) | integers(0, 65535)))
def test_min_max_is_its_definition(counts):
    a, b = counts[:3, None].astype(float), counts[None, 1:].astype(float)
    smaller, larger = np.minimum(a, b).sum(axis=2), np.maximum(a, b).sum(axis=2)
    expected = np.divide(smaller, larger, out=np.ones_like(larger), where=larger > 0)
    np.testing.assert_allclose(min_max(counts[:3], counts[1:]), expected)


def test_the_unit_of_a_descriptor_does_not_matter(synthetic):
    table = synthetic(50)[0].of_kind("table").matrix()
    other = table * 1024 + 300
    np.testing.assert_allclose(TableScaler(other)(other), TableScaler(table)(table), atol=1e-5)


@pytest.mark.parametrize("model", BOTH, ids=["exact", "sparse"])
@pytest.mark.parametrize("blocks", [["table"], ["counts"], ["table", "counts"]], ids="+".join)
def test_predictions_are_gpflows(synthetic, model, blocks):
    X, y, _ = synthetic(150)
    X = X.named(blocks)
    posterior = model.fit(X[:110], y[:110]).posterior_
    gpflow = learning.gpflow
    kernel = learning.product(learning.gpflow_factors(posterior.kernel, posterior.points))

    def joined(points):
        return np.hstack(points.parts).astype(float)

    data = joined(posterior.points), posterior.y[:, None]
    if isinstance(model, SparseGPR):
        basis = joined(posterior.basis)
        stock = gpflow.models.SGPR(data, kernel, basis, noise_variance=model.noise_)
    else:
        stock = gpflow.models.GPR(data, kernel, noise_variance=model.noise_)
    stock_mean, stock_variance = stock.predict_y(joined(model.encoder_(X[110:])))
    mean, sd = model.predict(X[110:], return_std=True)
    np.testing.assert_allclose((mean - model.centre_) / model.scale_, stock_mean[:, 0], atol=1e-6)
    variance = (sd / model.std_factor_ / model.scale_) ** 2
    np.testing.assert_allclose(variance, stock_variance[:, 0], atol=1e-6)


@pytest.mark.parametrize("model", BOTH, ids=["exact", "sparse"])
def test_leave_one_out_equals_refitting(synthetic, model):
    X, y, _ = synthetic(100)
    whole = model.fit(X, y).posterior_
    rows = np.array([99, 3, 40, 64])
    for row, mean, variance in zip(rows, *whole.leave_one_out(rows), strict=True):
        kept = np.delete(np.arange(100), row)
        rest = whole.kernel, whole.points[kept], whole.y[kept], whole.noise[kept]
        refit = Sparse(*rest, whole.basis) if isinstance(whole, Sparse) else Exact(*rest)
        expected = np.ravel(refit.predict(whole.points[row : row + 1], with_variance=True))
        np.testing.assert_allclose([mean, variance], expected, atol=1e-7)


def test_learns_what_matters_and_its_intervals_hold(synthetic):
    X, y, truth = synthetic(2000)
    model = GPR(steps=40, batch_size=200).fit(X[:600], y[:600])
    mean, sd = model.predict(X[600:], return_std=True)
    lengthscales = model.posterior_.kernel.lengthscales
    assert lengthscales[:2].max() < lengthscales[2:].min()
    assert np.std(mean - truth[600:]) < 0.25 < 0.25 * np.std(truth)
    assert 0.87 < np.mean(np.abs(mean - y[600:]) < 1.645 * sd) < 0.93


def test_finds_the_noisy_source(synthetic):
    X, y, _ = synthetic(200)
    X = Features(X.rows.assign(source=["careful", "sloppy"] * 100), X.blocks)
    y[1::2] += np.random.default_rng(1).normal(0, 1.5, 100)
    noise = GPR(steps=30, noise_by_source=True).fit(X, y).notes_["noise_sd"]
    assert noise["sloppy"] > 2 * noise["careful"]


@pytest.mark.parametrize("kind", [GPR, SparseGPR])
def test_a_pooled_set_gives_each_source_its_own_offset_and_noise(synthetic, kind):
    X, y, truth = synthetic(700)
    public = np.arange(700) >= 40
    pool = np.where(public, "public", "mine")
    y[40:] += 2 + np.random.default_rng(1).normal(0, 0.6, 660)
    pooled = Features(X.rows.assign(source=pool, trusted=~public, borrowed=public), X.blocks)
    model = kind(steps=30, batch_size=100).fit(pooled[:400], y[:400])
    alone = kind(steps=30).fit(X[:40], y[:40])
    errors = [np.abs(each.predict(X[400:]) - truth[400:]).mean() for each in (model, alone)]
    assert errors[0] < 0.8 * errors[1]
    assert model.notes_["offset"] == pytest.approx({"trusted": 0, "public": 2}, abs=0.3)
    assert model.notes_["noise_sd"]["public"] > 1.5 * model.notes_["noise_sd"]["trusted"]


def test_robust_fit_resists_wrong_labels_and_leaves_out_honestly(synthetic):
    X, y, truth = synthetic(500)
    y[:300:30] += 8
    plain, robust = (GPR(robust=each, **QUICK).fit(X[:300], y[:300]) for each in (False, True))
    errors = [np.abs(model.predict(X[300:]) - truth[300:]).mean() for model in (plain, robust)]
    assert errors[1] < 0.9 * errors[0]
    rows = np.array([7, 250, 30])
    np.testing.assert_allclose(robust.leave_one_out(rows), plain.leave_one_out(rows))


def test_factorises_once_to_fit_and_once_more_for_sds_after_loading(synthetic, factorisations):
    X, y, _ = synthetic(400)
    model = GPR(**QUICK).fit(X, y)
    saved = pickle.dumps(model)
    expected = model.predict(X[:5], return_std=True)
    loaded = pickle.loads(saved)
    np.testing.assert_array_equal(loaded.predict(X[:5]), expected[0])
    assert factorisations == [400]
    for _ in range(2):
        np.testing.assert_array_equal(loaded.predict(X[:5], return_std=True), expected)
    assert factorisations == [400, 400]
    assert len(saved) < 120 * len(X)  # the factor alone has 1,600 bytes a row


def test_memory_estimate_covers_the_factor_and_only_the_exact_one_is_quadratic():
    assert 8 * 33_000**2 / 2 < GPR().estimate_memory(33_000, 2300) < 8e9
    assert SparseGPR().estimate_memory(200_000, 2300) < 1e10 < GPR().estimate_memory(60_000, 1)


def test_fits_leave_nothing_behind(synthetic):
    X, y, _ = synthetic(30)

    def objects_after(fits):
        for _ in range(fits):
            GPR(steps=2).fit(X, y)
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(3)
    assert objects_after(10) - before < 100


@pytest.mark.parametrize("n", [1, 2, 60])
def test_identical_rows_with_gaps_and_one_label(synthetic, n):
    X = synthetic(5)[0]
    table, counts = X.blocks
    X = Features(X.rows, (replace(table, values=table.values * np.nan), counts))
    mean, sd = GPR(**QUICK).fit(X[np.zeros(n, int)], np.full(n, 3.0)).predict(X, return_std=True)
    np.testing.assert_allclose(mean, 3)
    assert (sd > 0).all()


def test_failure_is_divergence(synthetic, monkeypatch):
    with pytest.raises(Diverged):
        cholesky.TiledCholesky(lambda rows, columns: np.ones((2, 2)), np.zeros(2))
    X, y, _ = synthetic(30)
    monkeypatch.setattr(learning, "_LEARNING_RATE", 1e4)
    with pytest.raises(Diverged):
        GPR(**QUICK).fit(X, y)


@pytest.mark.parametrize("model", [GPR(steps=-1), GPR(batch_size=0), SparseGPR(inducing=0)])
def test_refuses_senseless_settings(synthetic, model):
    with pytest.raises(InputError):
        model.fit(*synthetic(10)[:2])
