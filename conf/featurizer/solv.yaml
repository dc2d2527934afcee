# The published SMD solvation energy alone, MOLAN's "Solv".
solv:
  _target_: bench.baselines.featurizers.published.PublishedProperties
  source: {_target_: bench.tasks.melting_point.dft.load, _partial_: true}
  properties:
    - SMD_solvation_energy
