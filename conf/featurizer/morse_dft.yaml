# 3D-MoRSE descriptors of the published DFT geometry.
morse_dft:
  _target_: bench.baselines.featurizers.morse.Morse
  about:
    title: 3D-MoRSE (DFT geometry)
    summary: >-
      Descriptors of the distances between atoms, modelled on electron diffraction. It uses the
      published geometries, so it serves the melting-point molecules alone.
  geometry:
    _target_: bench.baselines.featurizers.published.PublishedGeometry
    source: {_target_: bench.tasks.melting_point.dft.load, _partial_: true}
