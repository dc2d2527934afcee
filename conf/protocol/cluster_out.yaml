# Cross-validation that holds out whole clusters or scaffolds, then a fit on everything.
name: cluster_out
_target_: bench.runs.protocols.ClusterFolds
by: butina  # or scaffold
cutoff: 0.6  # Butina's Tanimoto distance
folds: 5
