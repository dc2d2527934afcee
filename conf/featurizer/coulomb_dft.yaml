# Sorted Coulomb matrix of the published DFT geometry.
coulomb_dft:
  _target_: bench.baselines.featurizers.coulomb.CoulombMatrix
  about:
    title: Coulomb matrix (DFT geometry)
    summary: >-
      The electrostatic repulsion between each pair of nuclei, sorted. It uses the published
      geometries, so it serves the melting-point molecules alone.
  max_atoms: 200
  geometry:
    _target_: bench.baselines.featurizers.published.PublishedGeometry
    source: {_target_: bench.tasks.melting_point.dft.load, _partial_: true}
