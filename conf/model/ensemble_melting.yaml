# An outlier-resistant Gaussian process stacked with boosted trees, chosen for melting points.
_target_: bench.baselines.models.ensemble.Ensemble
requires: deep
folds: 10
max_held_out: 2000
members:
  gpr:
    model:
      _target_: bench.baselines.models.gpr.GPR
      robust: true
  lightgbm:
    model:
      _target_: bench.baselines.models.boosting.LightGBM
      n_estimators: 2000
