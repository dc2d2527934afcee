# Optuna's tree-structured Parzen estimator, by cross-validated RMSE on training rows.
defaults:
  - grid
  - _self_
name: tpe
trials: 30
