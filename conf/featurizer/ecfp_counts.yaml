# Morgan fingerprint: how often each atom environment occurs.
ecfp_counts:
  _target_: bench.baselines.featurizers.ecfp.ECFP
  about:
    title: Morgan counts (ECFP4)
    summary: >-
      The Morgan fingerprint with counts: how often each atom environment occurs. They are folded
      into 2,048 columns.
  radius: 2
  bits: 2048
  counts: true
