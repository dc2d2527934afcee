# Energies, multipoles and charges of a seeded conformer, by GFN2-xTB.
xtb:
  _target_: bench.baselines.featurizers.xtb.XTB
  requires: xtb
  geometry:
    _target_: bench.baselines.featurizers.conformer.Conformer
    seed: 0
    count: 1
