# Energies, multipoles and charges of a seeded conformer, by GFN2-xTB.
xtb:
  _target_: bench.baselines.featurizers.xtb.XTB
  about:
    title: xTB properties
    summary: >-
      Energies, multipoles and charges from the semi-empirical method GFN2-xTB. The geometry is one
      seeded conformer.
  requires: xtb
  geometry:
    _target_: bench.baselines.featurizers.conformer.Conformer
    seed: 0
    count: 1
