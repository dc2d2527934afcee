# A stack chosen on held-out training rows of butina_0.6: see docs/ensemble.md.
defaults:
  - override /featurizer@_global_.featurizer: [rdkit, ecfp_counts, graph]
_target_: bench.baselines.models.ensemble.Ensemble
about:
  title: Stack for melting point
  summary: >-
    A Gaussian process, LightGBM and a message-passing network, averaged with learned weights. The
    weights come from predictions for held-out training rows.
requires: deep
folds: 10
max_held_out: 4000
members:
  gpr:
    model:
      _target_: bench.baselines.models.gpr.GPR
      robust: true
  lightgbm:
    model:
      _target_: bench.baselines.models.boosting.LightGBM
      n_estimators: 2000
    refit: false
  mpnn:
    model:
      _target_: bench.baselines.models.mpnn.MPNN
      width: 192
      depth: 4
      dropout: 0.0
      loss: mae
      batch_size: 64
      patience: 5
      validation_fraction: 0.04
    features: [graph]
    refit: false
