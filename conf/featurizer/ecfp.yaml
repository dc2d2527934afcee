# Morgan fingerprint: which atom environments occur.
ecfp:
  _target_: bench.baselines.featurizers.ecfp.ECFP
  radius: 2
  bits: 2048
