# DeepChem's Weave network, with the grid of Conn et al.
defaults:
  - override /featurizer@_global_.featurizer: graph
_target_: bench.baselines.models.weave.Weave
about:
  title: Weave
  summary: >-
    DeepChem's network that learns features of atoms and of every pair of atoms together. It needs
    no descriptors, and is slow on large molecules.
requires: deep
n_hidden: 50
fully_connected_layer_sizes: [2000, 100]
dropout: 0.25
batch_size: 100
learning_rate: 0.001
epochs: 200
patience: 10
space:
  batch_size: [50, 100]
  n_hidden: [25, 50, 100]
  fully_connected_layer_sizes: [[2000], [2000, 100], [2000, 1000, 100]]
  dropout: [0.0, 0.1, 0.25]
