# Morgan fingerprint: which atom environments occur.
ecfp:
  _target_: bench.baselines.featurizers.ecfp.ECFP
  about:
    title: Morgan fingerprint (ECFP4)
    summary: >-
      Which atom environments, two bonds in radius, a molecule has. They
      are folded into 2,048 bits.
  radius: 2
  bits: 2048
