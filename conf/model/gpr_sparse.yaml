# The Gaussian process through inducing molecules, for sets too large for the exact one.
_target_: bench.baselines.models.gpr_sparse.SparseGPR
about:
  title: Sparse Gaussian process
  summary: >-
    The Gaussian process, approximated through a few thousand representative molecules. It fits sets
    too large for the exact one.
requires: deep
inducing: 4096
steps: 100
batch_size: 512
noise_by_source: false
robust: false
