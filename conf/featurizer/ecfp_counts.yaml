# Morgan fingerprint: how often each atom environment occurs.
ecfp_counts:
  _target_: bench.baselines.featurizers.ecfp.ECFP
  radius: 2
  bits: 2048
  counts: true
