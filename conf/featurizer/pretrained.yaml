# The shipped network's predicted properties and embedding. Uses outside data.
pretrained:
  _target_: bench.baselines.featurizers.pretrained.PretrainedFeatures
  about:
    title: Pretrained network's features
    summary: >-
      Solubilities, logP, logD, pKa and melting point as the shipped network predicts them, and 256
      numbers from its last layers. It learned from public measurements of 96,000 structures.
  networks: null
  neutral_parent: false
