# Atoms and bonds with DeepChem's default features, for the graph networks.
graph:
  _target_: bench.baselines.featurizers.graph.GraphFeaturizer
  about:
    title: Molecular graph
    summary: >-
      Atoms and bonds with DeepChem's default features. A graph network learns its own descriptors
      from them.
