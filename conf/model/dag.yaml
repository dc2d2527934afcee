# DeepChem's DAG network. Conn et al. used its defaults, so there is no grid.
defaults:
  - override /featurizer@_global_.featurizer: graph
_target_: bench.baselines.models.dag.DAG
about:
  title: DAG network
  summary: >-
    DeepChem's network that reads a molecule as one tree for each atom, from the leaves to the root.
    It needs no descriptors.
requires: deep
max_atoms: 50
n_graph_feat: 30
n_hidden: 100
batch_size: 100
learning_rate: 0.001
epochs: 200
patience: 10
