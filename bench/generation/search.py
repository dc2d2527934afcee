"""Bayesian search of the autoencoder's sizes, on validation rows."""

import logging
from collections.abc import Callable

import optuna
import pandas as pd

from bench.contracts import Diverged
from bench.generation.settings import Settings

_SIZES = ("encoder_units", "decoder_units", "latent", "head_units")
_DROPOUTS = ("encoder_dropout", "decoder_dropout")
_SHORTENING = 5  # a trial trains for this much less
_RANDOM_TRIALS = 5
log = logging.getLogger(__name__)


def search_sizes(
    start: Settings, validation_loss: Callable[[Settings], float], trials: int, seed: int
) -> tuple[Settings, pd.DataFrame]:
    """The best settings, and every trial. The first trial is `start` itself.

    The trials follow from the seed, so a repeated search finds their checkpoints.
    """

    def objective(trial: optuna.Trial) -> float:
        for name in _SIZES:
            size = getattr(start, name)
            trial.suggest_int(name, max(2, size // 2), max(2, 2 * size), log=True)
        for name in _DROPOUTS:
            trial.suggest_float(name, 0, max(0.4, getattr(start, name)))
        trial.suggest_int("decoder_layers", 1, start.decoder_layers + 1)
        log.info("Trial %d of %d: %s", trial.number + 1, trials, trial.params)
        short = {"epochs": max(1, start.epochs // _SHORTENING)}
        return validation_loss(start.model_copy(update=trial.params | short))

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_TRIALS)
    study = optuna.create_study(sampler=sampler)
    study.enqueue_trial(start.model_dump(include={*_SIZES, *_DROPOUTS, "decoder_layers"}))
    study.optimize(objective, n_trials=trials, catch=[Diverged])
    if all(trial.value is None for trial in study.trials):
        raise Diverged("The autoencoder diverged in every trial. Lower its learning_rate.")
    table = pd.DataFrame(
        {"trial": trial.number + 1, "validation_loss": trial.value, **trial.params}
        for trial in study.trials
    )
    return start.model_copy(update=study.best_params), table
