# Gradient-boosted trees.
_target_: bench.baselines.models.boosting.LightGBM
about:
  title: LightGBM
  summary: >-
    Decision trees fitted one after another, each to the errors that the others left. It is quick,
    and takes missing values and bounds as they are.
n_estimators: 1000
learning_rate: 0.05
num_leaves: 63
min_child_samples: 10
colsample_bytree: 0.3
subsample: 0.8
reg_lambda: 1.0
max_bin: 63
space:
  n_estimators: [250, 500, 1000, 2000]
  num_leaves: [15, 63]
  min_child_samples: [5, 20]
