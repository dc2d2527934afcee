"""How long `mpnn` takes to reach the error that Chemprop's defaults end at. Imports count."""

import os
from contextlib import suppress

import numpy as np
import pytest

from bench import catalog
from bench.baselines.programs import environment_folder
from bench.featurizing import featurize


class Reached(Exception):
    pass


def build(name):
    config = catalog.plain(catalog.compose([f"model={name}"]).model)
    return catalog.build(
        {k: v for k, v in config.items() if k not in ("features", "space", "about")}
    )


def cpu_seconds():
    return sum(os.times()[:4])


@pytest.mark.public_data
@pytest.mark.skipif(not environment_folder("chemprop").exists(), reason="bench setup chemprop")
def test_mpnn_reaches_chemprops_error(compare, benchmark):
    train = catalog.load_benchmark("solubility_tight", "d2999").train
    y = train.rows["value"].to_numpy()
    held, kept = np.split(np.random.default_rng(0).permutation(len(y)), [len(y) // 5])
    info = benchmark.extra_info

    def error(model, X):
        return float(np.sqrt(np.mean((model.predict(X[held]) - y[held]) ** 2)))

    def chemprop():
        X, _ = featurize({}, train.inputs)
        start = cpu_seconds()
        model = build("chemprop").fit(X[kept], y[kept])
        info.update(peer_cpu=cpu_seconds() - start, peer_rmse=error(model, X))

    def mpnn():
        start = cpu_seconds()
        X, _ = featurize(catalog.featurizer_configs(["graph"]), train.inputs)
        model = build("mpnn")

        def watch(epoch, _):
            info.update(epochs=epoch, our_rmse=error(model, X), our_cpu=cpu_seconds() - start)
            if info["our_rmse"] <= info["peer_rmse"]:
                raise Reached

        model.on_epoch = watch
        with suppress(Reached):
            model.fit(X[kept], y[kept])

    compare(mpnn, chemprop)
    assert info["our_rmse"] <= info["peer_rmse"]
    assert info["peer_cpu"] >= 3 * info["our_cpu"]
