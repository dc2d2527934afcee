# Random forest, as in both papers.
_target_: bench.baselines.models.forest.RandomForest
n_estimators: 200
min_samples_leaf: 1
max_features: 0.33
max_depth: null
space:
  n_estimators: [25, 50, 75, 100, 150, 200]
  min_samples_leaf: [1, 3]
