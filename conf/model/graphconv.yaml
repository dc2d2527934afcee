# DeepChem's GraphConv network, with the grid of Conn et al.
defaults:
  - override /featurizer@_global_.featurizer: graph
_target_: bench.baselines.models.graphconv.GraphConv
about:
  title: GraphConv
  summary: >-
    DeepChem's network that mixes each atom's features with its neighbours' and pools them over the
    molecule. It needs no descriptors.
requires: deep
graph_conv_layers: [64, 64]
dense_layer_size: 128
dropout: 0.1
batch_size: 50
learning_rate: 0.001
epochs: 200
patience: 10
space:
  batch_size: [50, 100]
  dense_layer_size: [64, 128, 256]
  graph_conv_layers: [[64], [256], [64, 64], [64, 128], [128, 64]]
  dropout: [0.0, 0.1]
