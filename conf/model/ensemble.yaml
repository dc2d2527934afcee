# Boosted trees and extra trees, stacked on out-of-fold predictions.
_target_: bench.baselines.models.ensemble.Ensemble
about:
  title: Stacked trees
  summary: >-
    LightGBM and extra trees, averaged with learned weights. The weights come from predictions for
    held-out training rows.
folds: 5
max_held_out: 2000
aim_at_trusted: false
members:
  lightgbm:
    model:
      _target_: bench.baselines.models.boosting.LightGBM
      n_estimators: 500
  extra_trees:
    model:
      _target_: bench.baselines.models.forest.ExtraTrees
      n_estimators: 100
