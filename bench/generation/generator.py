"""The worker's part: search, train, place the test molecules, and sample."""

import importlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from bench.features import Array
from bench.generation.corpus import Corpus
from bench.generation.request import Request
from bench.generation.sampling import aim, fit_density
from bench.generation.search import search_sizes
from bench.generation.settings import Settings
from bench.runtime.cache import digest

if TYPE_CHECKING:
    from bench.generation.training import Training

_DENSITY_ROWS = 20_000
COMPONENTS = ["pc1", "pc2"]


@dataclass(frozen=True)
class Generated:
    settings: Settings  # after any search
    trials: pd.DataFrame | None
    history: pd.DataFrame  # by epoch, on validation rows
    cpu_seconds: float  # of the final training, over all its sittings
    test: pd.DataFrame  # by id: `prediction` and COMPONENTS
    samples: pd.DataFrame  # `smiles` ("" if invalid), `low`, `high`, `aimed` and COMPONENTS


def check_tensorflow() -> None:
    importlib.import_module("bench.baselines.deep")


def _trained(settings: Settings, corpus: Corpus, seed: int) -> "Training":
    from bench.generation.training import Training

    settings.require_memory()
    train = corpus.examples(corpus.labelled, corpus.unlabelled)
    validation = corpus.examples(corpus.validation)
    training = Training(settings, len(corpus.vocabulary), train, validation, seed)
    training.run()
    return training


def train_and_sample(request: Request, corpus: Corpus) -> Generated:
    settings, trials, seed = request.settings, None, request.seed
    if request.search:
        settings, trials = search_sizes(
            settings,
            lambda tried: _trained(tried, corpus, seed).progress.history[-1]["loss"],
            request.search,
            seed,
        )
    training = _trained(settings, corpus, seed)
    network, vocabulary = training.network, corpus.vocabulary

    def head(latent: Array) -> Array:
        return corpus.in_units(network.predict(latent))

    # Labelled molecules first: the head is to be trusted where they lie.
    shuffled = [
        rows.sample(frac=1, random_state=seed) for rows in (corpus.labelled, corpus.unlabelled)
    ]
    mean, sd = network.encode(vocabulary.encode(pd.concat(shuffled)["symbols"][:_DENSITY_ROWS]))
    density = fit_density(mean, sd, seed)
    plane = PCA(len(COMPONENTS), random_state=seed).fit(mean)

    def placed(latent: Array) -> pd.DataFrame:
        return pd.DataFrame(plane.transform(latent), columns=COMPONENTS)

    samples = []
    for low, high in request.ranges:
        # A range has the same samples whichever others are asked for with it.
        rng = np.random.default_rng(int(digest(seed, low, high), 16))
        latent = aim(density, head, (low, high), request.count, rng)
        smiles = [
            vocabulary.decode(row) for row in network.decode(latent, request.temperature, rng)
        ]
        samples.append(placed(latent).assign(smiles=smiles, low=low, high=high, aimed=head(latent)))

    test_latent, _ = network.encode(vocabulary.encode(corpus.test["symbols"]))
    writable = corpus.test["symbols"].map(len).to_numpy() > 0
    predictions = np.where(writable, head(test_latent), corpus.labelled["value"].mean())
    history = pd.DataFrame(training.progress.history)
    history["mae"] *= corpus.labelled["value"].std()
    history.insert(0, "epoch", history.index + 1)
    return Generated(
        settings=settings,
        trials=trials,
        history=history,
        cpu_seconds=training.progress.cpu_seconds,
        test=placed(test_latent).assign(prediction=predictions).set_index(corpus.test.index),
        samples=pd.concat(samples, ignore_index=True),
    )
