"""TensorFlow stays out of the test process, so each check's work is done in a worker."""

from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from unittest.mock import patch

import numpy as np
import pytest

from bench.contracts import Diverged
from bench.generation.request import configuration
from bench.generation.settings import Settings
from bench.generation.tokens import Examples, Vocabulary, pad, to_symbols
from bench.runtime import workers

pytestmark = pytest.mark.skipif(not find_spec("tensorflow"), reason="needs the deep extra")


@pytest.fixture
def training_of(chains):
    symbols = [to_symbols(smiles) for smiles in chains["smiles"]]
    vocabulary = Vocabulary.of(symbols)
    tokens, values = vocabulary.encode(symbols), chains["value"].to_numpy() / 50 - 1.5
    train = Examples(tokens, np.where(np.arange(len(values)) % 3, values, np.nan))

    def make(preset="small", **changes):
        from bench.generation.training import Training

        settings = Settings(**configuration()["presets"][preset] | changes)
        return Training(settings, len(vocabulary), train, Examples(tokens[::9], values[::9]), 0)

    return make


def test_an_interrupted_training_ends_as_an_unbroken_one(training_of, tiny):
    changes = tiny | {"epochs": 2, "epoch_size": 160, "decoder_dropout": 0.2}

    def work():
        from bench.generation.training import Progress

        training = training_of(**changes)  # one for all sittings, since tracing takes seconds
        take_step, variables = (
            training.take_step,
            [*training.weights, *training.optimizer.variables],
        )
        untrained = [variable.numpy() for variable in variables]

        def sitting(stop_at=None):
            training.progress, steps = Progress(), []
            for variable, array in zip(variables, untrained, strict=True):
                variable.assign(array)

            def counted(step, batch):
                if step == stop_at:
                    raise InterruptedError
                steps.append(step)
                return take_step(step, batch)

            training.take_step = counted
            with suppress(InterruptedError), patch(f"{Progress.__module__}.CHECKPOINT_SECONDS", 0):
                training.run()
            return steps, np.hstack([np.ravel(weight) for weight in training.weights])

        training.checkpoint.unlink(missing_ok=True)
        unbroken = sitting()
        training.checkpoint.unlink()
        return unbroken, sitting(stop_at=7), sitting(), sitting()

    steps, (unbroken, stopped, resumed, reused) = zip(*workers.call(work), strict=True)
    assert steps == (list(range(10)), list(range(7)), [7, 8, 9], [])
    assert not np.allclose(stopped, unbroken)
    np.testing.assert_allclose(resumed, unbroken, atol=1e-6)
    np.testing.assert_array_equal(reused, resumed)


def test_unlabelled_molecules_and_padding_teach_nothing(training_of, tiny):
    def work():
        from bench.baselines.deep import tf

        training = training_of(**tiny)
        network, tokens = training.network, training.train.tokens

        def head_gradient(values):
            with tf.GradientTape() as tape:
                terms = network.losses(pad([tokens[0], tokens[-1]]), tf.constant(values))
                loss = terms[0] + terms[1] + terms[2] ** 2
            gradients = tape.gradient(loss, network.head.trainable_variables)
            return np.hstack([np.ravel(g) for g in gradients]), np.array(terms)[:, 0]

        alone = np.array(network.losses(pad(tokens[:1]), tf.constant([1.0])))[:, 0]
        return head_gradient([np.nan, np.nan])[0], *head_gradient([1.0, np.nan]), alone

    unlabelled, mixed, padded, alone = workers.call(work)
    assert not unlabelled.any()
    assert np.isfinite(mixed).all() and mixed.any()
    np.testing.assert_allclose(padded, alone, atol=1e-5)


def test_the_paper_preset_builds_and_descends(training_of):
    def work():
        training = training_of("paper")
        network = training.network
        sizes = [network.encoder.units, network.to_mean.units, *(g.units for g in network.decoder)]
        return sizes, [training.take_step(0, np.arange(4)) for _ in range(2)]

    sizes, (before, after) = workers.call(work)
    assert sizes == [256, 287, 681, 681, 681]
    assert after < before


def test_divergence_is_reported_and_not_saved(training_of, tiny):
    def work():
        training = training_of(**tiny)
        training._descend = lambda *batch: np.nan
        with pytest.raises(Diverged, match="learning_rate"):
            training.run()
        return training.checkpoint

    assert not workers.call(work).exists()


def test_a_checkpoint_belongs_to_its_settings_seed_and_data(tiny):
    def work():
        from bench.generation.training import _checkpoint_path

        settings = Settings(**configuration()["presets"]["small"])
        data = Examples([np.array([4, 2])], np.array([1.0]))
        return [
            _checkpoint_path(settings, 6, 0, data),
            _checkpoint_path(settings, 6, 0, replace(data)),
            _checkpoint_path(settings, 6, 1, data),
            _checkpoint_path(settings.model_copy(update=tiny), 6, 0, data),
            _checkpoint_path(settings, 6, 0, replace(data, values=np.array([2.0]))),
            _checkpoint_path(settings, 6, 0, replace(data, tokens=[np.array([5, 2])])),
        ]

    paths = workers.call(work)
    assert paths[0] == paths[1]
    assert len(set(paths)) == 5
