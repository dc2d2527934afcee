import numpy as np
import pytest

from bench import catalog, records
from bench.baselines.models.gpr import GPR
from bench.featurizing import featurize
from bench.runs import jobs

pytestmark = pytest.mark.public_data
FEATURIZERS = ["rdkit", "ecfp_counts", "dft"]


def stock_gpflow(fitted, new):
    """GPflow's own GPR, with the usual Tanimoto kernel: one float32 product of bit matrices."""
    from bench.baselines.deep import require, tf

    gpflow = require("gpflow")

    class Tanimoto(gpflow.kernels.Static):
        def K(self, X, X2=None):
            a, b = tf.cast(X, tf.float32), tf.cast(X if X2 is None else X2, tf.float32)
            shared = tf.cast(tf.matmul(a, b, transpose_b=True), tf.float64)
            sums = tf.cast(tf.reduce_sum(a, 1)[:, None] + tf.reduce_sum(b, 1), tf.float64)
            return self.variance * shared / (sums - shared)

    posterior, ours = fitted.posterior_, fitted.posterior_.kernel
    table, counts = map(np.vstack, zip(posterior.points.parts, new.parts, strict=True))
    # Tanimoto on the bits "count > k" is min-max on the counts.
    levels = [counts[:, counts.max(axis=0) > k] > k for k in range(counts.max())]
    inputs, n, width = np.hstack([table, *levels]), len(posterior.y), table.shape[1]
    matern = gpflow.kernels.Matern32(ours.variances[0], ours.lengthscales, active_dims=slice(width))
    tanimoto = Tanimoto(ours.variances[1], active_dims=slice(width, None))
    first, second = map(gpflow.kernels.Constant, ours.offsets)
    kernel = (first + matern) * (second + tanimoto)

    def fit_and_predict():
        data = inputs[:n], posterior.y[:, None]
        model = gpflow.models.GPR(data, kernel, noise_variance=fitted.noise_)
        mean, variance = (column.numpy()[:, 0] for column in model.predict_y(inputs[n:]))
        sd = fitted.std_factor_ * fitted.scale_ * np.sqrt(variance)
        return fitted.centre_ + fitted.scale_ * mean, sd

    return fit_and_predict


def test_gpr_on_5000_molecules_against_stock_gpflow(compare):
    """Neither side learns parameters. Ours alone also scales features and calibrates its SDs."""
    train = catalog.load_benchmark("melting_point", "butina_0.6").train
    rows = train.inputs.sample(7000, random_state=0)
    X, _ = featurize(catalog.featurizer_configs(FEATURIZERS), rows)
    y = train.rows.loc[X.rows.index, "value"].to_numpy()
    known, new = X[:5000], X[5000:]
    fitted = GPR(steps=0).fit(known, y[:5000])
    ours, theirs = compare(
        lambda: GPR(steps=0).fit(known, y[:5000]).predict(new, return_std=True),
        stock_gpflow(fitted, fitted.encoder_(new)),
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-4)  # kelvin


def test_gpr_on_all_of_butina(compare, benchmark, tmp_path, no_cached_fits):
    data = catalog.load_benchmark("melting_point", "butina_0.6")
    for part in (data.train, data.test):
        featurize(catalog.featurizer_configs(FEATURIZERS), part.inputs)
    choices = ["task=melting_point", "train=butina_0.6", f"featurizer=[{','.join(FEATURIZERS)}]"]
    outcome, _ = compare(lambda: jobs.run([*choices, "model=gpr", f"results={tmp_path}"]))
    record = records.read_record(outcome.folder)
    benchmark.extra_info.update(
        mae=record.scores.mae,
        coverage=record.scores.coverage,
        peak_memory_mb=record.run.peak_memory_mb,
    )
    assert record.scores.mae <= 25
    assert 88 <= record.scores.coverage <= 92
    assert record.run.peak_memory_mb <= 7000
