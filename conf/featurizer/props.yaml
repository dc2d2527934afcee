# The five published DFT properties that MOLAN calls "props".
props:
  _target_: bench.baselines.featurizers.published.PublishedProperties
  about:
    title: Five DFT properties
    summary: >-
      Total energy, solvation energy, orbital gap, dipole and quadrupole, as published by Sivaraman
      et al. 2020. They exist for the melting-point molecules alone.
  source: {_target_: bench.tasks.melting_point.dft.load, _partial_: true}
  properties:
    - total_energy
    - SMD_solvation_energy
    - HOMO_LUMO_gap
    - electric_dipole_moment_norm
    - electric_quadrupole_moment_norm
