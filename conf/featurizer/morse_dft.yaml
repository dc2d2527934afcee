# 3D-MoRSE descriptors of the published DFT geometry.
morse_dft:
  _target_: bench.baselines.featurizers.morse.Morse
  geometry:
    _target_: bench.baselines.featurizers.published.PublishedGeometry
    source: {_target_: bench.tasks.melting_point.dft.load, _partial_: true}
