# Random forest, as in both papers.
_target_: bench.baselines.models.forest.RandomForest
about:
  title: Random forest
  summary: >-
    The average of many decision trees, each grown on a resample of the training set. It needs
    little tuning, and never predicts beyond the values it has seen.
n_estimators: 200
min_samples_leaf: 1
max_features: 0.33
max_depth: null
space:
  n_estimators: [25, 50, 75, 100, 150, 200]
  min_samples_leaf: [1, 3]
