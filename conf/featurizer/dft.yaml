# The 11 DFT properties published for the 47,382 melting-point molecules.
dft:
  _target_: bench.baselines.featurizers.published.PublishedProperties
  about:
    title: DFT properties
    summary: >-
      Eleven energies and moments from the quantum calculations of Sivaraman et al. 2020. They exist
      for the melting-point molecules alone.
  source: {_target_: bench.tasks.melting_point.dft.load, _partial_: true}
  properties:
    - total_energy
    - SMD_solvation_energy
    - HOMO_LUMO_gap
    - electric_dipole_moment_norm
    - electric_quadrupole_moment_norm
    - R2extent
    - cosmo_polarized_energy
    - cosmo_cavitation_energy
    - cosmo_dispersion_energy
    - cosmo_repulsion_energy
    - cosmo_total_nonelectrostatic_energy
