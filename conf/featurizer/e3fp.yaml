# Three-dimensional fingerprint (E3FP) of a seeded conformer.
e3fp:
  _target_: bench.baselines.featurizers.e3fp_bits.E3FP
  about:
    title: E3FP
    summary: >-
      A fingerprint of which atoms lie near each other in space. The geometry is one seeded
      conformer.
  level: 5
  bits: 2048
  geometry:
    _target_: bench.baselines.featurizers.conformer.Conformer
    seed: 0
    count: 1
