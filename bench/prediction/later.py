"""The honest test of a model in use: the rows that were measured after it was fitted."""

import logging
from dataclasses import replace

from bench.chem.identity import KEY_VERSION, is_seen
from bench.contracts import Pretrained
from bench.errors import BenchError, InputError
from bench.prediction.fitted import Configs, Fitted
from bench.prediction.model import SavedModel
from bench.prediction.trust import members
from bench.scoring import Scores, score
from bench.userdata.versions import rows_since

log = logging.getLogger(__name__)


def _keys_of_weights(fitted: Fitted, configs: Configs, property: str) -> set[str]:
    parts = members([fitted.estimator, *fitted.featurizers_of(configs).values()])
    found = (part.pretraining(property).keys for part in parts if isinstance(part, Pretrained))
    return set().union(*found)


def score_later_rows(model: SavedModel) -> Scores:
    about = model.about
    if about.test is None or about.train is None:
        raise InputError(f"{about.name} was not fitted on a registered set, so no rows came later.")
    if model.domain.key_version != KEY_VERSION:
        raise InputError("This file tells compounds apart by an older rule. Export the run again.")
    later = rows_since(about.test, about.train)
    # A borrowed training set, or pretrained weights, may have had a compound before this set did.
    keys = {
        *model.domain.keys,
        *model.ask(_keys_of_weights, about.featurizers, about.task.property),
    }
    seen = is_seen(later.rows["smiles"], keys)
    if seen.all():
        raise InputError(f"{later.name} has gained no compound that is new to this model.")
    later = replace(later, rows=later.rows[~seen])
    answers = model.predict(later.rows[["smiles"]])
    if len(failed := answers[answers["prediction"].isna()]):
        raise BenchError(
            f"{len(failed)} of {len(answers)} later molecules have no prediction, such as "
            f"{failed.index[0]} ({failed['reason'].iloc[0]}). A score on fewer would flatter it."
        )
    log.info("Scoring %d molecules of %s.", len(answers), later.label)
    if seen.any():
        log.info("Left out, since the model has learned from them elsewhere: %d.", seen.sum())
    return score(answers[["prediction"]], later, about.task)[0]
