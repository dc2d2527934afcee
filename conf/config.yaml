defaults:
  - _self_
  - train: d2999
  - task: solubility_tight
  - featurizer: rdkit
  - model: rf
  - search: none
  - protocol: holdout
  - suite: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
results: results
# [low, high]: train only on molecules whose value lies in this range.
train_range: null
# Work out this one resample of the protocol, so that a launcher can spread them over jobs.
resample: null
# Fit again, even if the record and the fit are there.
force: false

hydra:
  output_subdir: null
  job:
    name: bench
