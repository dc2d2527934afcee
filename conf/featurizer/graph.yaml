# Atoms and bonds with DeepChem's default features, for the graph networks.
graph:
  _target_: bench.baselines.featurizers.graph.GraphFeaturizer
