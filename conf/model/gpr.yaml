# Exact Gaussian process: Matérn on descriptors, min-max on fingerprints. Gives an SD.
_target_: bench.baselines.models.gpr.GPR
requires: deep
steps: 100
batch_size: 512
noise_by_source: false
robust: false
