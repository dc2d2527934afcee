defaults:
  - _self_
  - train: d2999
  - task: solubility_tight
  - featurizer: rdkit
  - model: rf
  - search: none
  - protocol: holdout
  - suite: null
  - override hydra/job_logging: disabled
  - override hydra/hydra_logging: disabled

seed: 0
results: results
# [low, high]: train only on molecules whose value lies in this range.
train_range: null
# Work out this one resample of the protocol, so that a launcher can spread them over jobs.
resample: null

hydra:
  output_subdir: null
