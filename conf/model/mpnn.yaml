# Message passing along directed bonds (Yang et al. 2019). Descriptors may join: [graph,rdkit].
defaults:
  - override /featurizer@_global_.featurizer: graph
_target_: bench.baselines.models.mpnn.MPNN
about:
  title: Message-passing network
  summary: >-
    A network that passes messages along the bonds and sums over the atoms, after Yang et al. 2019.
    It is a smaller relative of Chemprop that stops training early.
requires: deep
width: 128
depth: 3
dropout: 0.1
batch_size: 50
learning_rate: 0.001
epochs: 200
patience: 10
space:
  width: [64, 128, 256]
  depth: [3, 4, 5]
  dropout: [0.0, 0.1]
