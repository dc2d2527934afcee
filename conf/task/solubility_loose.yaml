# Second Solubility Challenge, 32 drugs on which laboratories disagree.
defaults:
  - override /train@_global_.train: d2999
name: solubility_loose
title: Solubility, loose set
property: solubility
quantity: intrinsic solubility
unit: log mol/L
supplies: {melting_point: K}
metric: rmse
tolerance: 0.5
noise_floor: [0.62, 0.62]
subsets:
  # The 26 molecules within the tight set's range (Conn et al. 2023, Table 4).
  reduced: {label: Reduced loose set, low: -6.79, high: -1.18}
post_hoc: true
card: bench.tasks.solubility
fetch: {_target_: bench.tasks.solubility.fetch_all}
lookalikes: {_target_: bench.tasks.solubility.exclusion.lookalikes}
test:
  name: loose
  label: Loose set
  rows: {_target_: bench.tasks.solubility.load_test, name: loose}
