# Sorted Coulomb matrix of the published DFT geometry.
coulomb_dft:
  _target_: bench.baselines.featurizers.coulomb.CoulombMatrix
  max_atoms: 200
  geometry:
    _target_: bench.baselines.featurizers.published.PublishedGeometry
    source: {_target_: bench.tasks.melting_point.dft.load, _partial_: true}
