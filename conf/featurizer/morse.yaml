# 3D-MoRSE descriptors of a seeded conformer.
morse:
  _target_: bench.baselines.featurizers.morse.Morse
  about:
    title: 3D-MoRSE
    summary: >-
      Descriptors of the distances between atoms, modelled on electron diffraction. The geometry is
      one seeded conformer.
  geometry:
    _target_: bench.baselines.featurizers.conformer.Conformer
    seed: 0
    count: 1
