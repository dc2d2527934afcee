# Sorted Coulomb matrix of a seeded conformer.
coulomb:
  _target_: bench.baselines.featurizers.coulomb.CoulombMatrix
  about:
    title: Coulomb matrix
    summary: >-
      The electrostatic repulsion between each pair of nuclei, sorted. The geometry is one seeded
      conformer.
  max_atoms: 200
  geometry:
    _target_: bench.baselines.featurizers.conformer.Conformer
    seed: 0
    count: 1
