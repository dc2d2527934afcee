# The published SMD solvation energy alone, MOLAN's "Solv".
solv:
  _target_: bench.baselines.featurizers.published.PublishedProperties
  about:
    title: Solvation energy
    summary: >-
      The SMD solvation energy published by Sivaraman et al. 2020. It exists for the melting-point
      molecules alone.
  source: {_target_: bench.tasks.melting_point.dft.load, _partial_: true}
  properties:
    - SMD_solvation_energy
