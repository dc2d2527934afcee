# 3D-MoRSE descriptors of a seeded conformer.
morse:
  _target_: bench.baselines.featurizers.morse.Morse
  geometry:
    _target_: bench.baselines.featurizers.conformer.Conformer
    seed: 0
    count: 1
