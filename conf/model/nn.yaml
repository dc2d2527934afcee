# Three shrinking dense layers, as in Conn et al.
defaults:
  - override /featurizer@_global_.featurizer: rdkit
_target_: bench.baselines.models.nn.DenseNetwork
about:
  title: Dense network
  summary: >-
    Three fully connected layers on scaled descriptors, as in Conn et al. 2023. Training stops when
    held-back training rows no longer improve.
requires: deep
widths: [300, 100, 50]
# Dropout pulls predictions towards the mean: see docs/neural-models.md.
dropout: 0.0
loss: mae
batch_size: 50
learning_rate: 0.001
epochs: 200
patience: 20
# The authors varied these four. The values around their example of [150, 50, 30] are ours.
space:
  widths: [[100, 30, 10], [150, 50, 30], [300, 100, 50]]
  learning_rate: [0.0003, 0.001, 0.003]
  batch_size: [50, 100]
  loss: [mse, mae]
