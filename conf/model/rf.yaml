# Random forest, as in both papers.
defaults:
  - override /featurizer@_global_.featurizer: rdkit
_target_: bench.baselines.models.forest.RandomForest
n_estimators: 200
min_samples_leaf: 1
max_features: 0.33
space:
  n_estimators: [50, 100, 150, 200, 250]
  min_samples_leaf: [1, 2, 4]
