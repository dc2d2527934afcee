# Three-dimensional fingerprint (E3FP) of the published DFT geometry.
e3fp_dft:
  _target_: bench.baselines.featurizers.e3fp_bits.E3FP
  about:
    title: E3FP (DFT geometry)
    summary: >-
      A fingerprint of which atoms lie near each other in space. It uses the published geometries,
      so it serves the melting-point molecules alone.
  level: 5
  bits: 2048
  geometry:
    _target_: bench.baselines.featurizers.published.PublishedGeometry
    source: {_target_: bench.tasks.melting_point.dft.load, _partial_: true}
