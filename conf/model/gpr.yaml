# Exact Gaussian process: Matérn on descriptors, min-max on fingerprints. Gives an SD.
_target_: bench.baselines.models.gpr.GPR
about:
  title: Gaussian process
  summary: >-
    Predicts from the training molecules that resemble the query, by descriptors and fingerprints.
    Each prediction comes with its own standard deviation.
requires: deep
steps: 100
batch_size: 512
noise_by_source: false
robust: false
