# MOLAN's graph convolutional network: DeepChem's GraphConv, 256 wide.
defaults:
  - override /featurizer@_global_.featurizer: graph
_target_: bench.baselines.models.graphconv.GraphConv
about:
  title: Graph convolution (MOLAN)
  summary: >-
    A network that mixes each atom's features with its neighbours' and pools them over the molecule.
    This is the 256-wide version of Sivaraman et al. 2020.
requires: deep
graph_conv_layers: [256, 256]
dense_layer_size: 128
dropout: 0.0
batch_size: 32
learning_rate: 0.001
epochs: 200
patience: 3
# The paper names what it varied, but not the values that it tried.
space:
  batch_size: [32, 64]
  dense_layer_size: [128, 256]
  graph_conv_layers: [[128, 128], [256, 256], [256, 256, 256]]
