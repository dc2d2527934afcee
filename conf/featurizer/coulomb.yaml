# Sorted Coulomb matrix of a seeded conformer.
coulomb:
  _target_: bench.baselines.featurizers.coulomb.CoulombMatrix
  max_atoms: 200
  geometry:
    _target_: bench.baselines.featurizers.conformer.Conformer
    seed: 0
    count: 1
