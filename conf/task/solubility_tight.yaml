# Second Solubility Challenge, 100 drugs on which laboratories agree.
defaults:
  - override /train@_global_.train: d2999
name: solubility_tight
title: Solubility, tight set
property: solubility
quantity: intrinsic solubility
unit: log mol/L
supplies: {melting_point: K}
metric: rmse
tolerance: 0.5
noise_floor: [0.17, 0.17]
post_hoc: true
card: bench.tasks.solubility
fetch: {_target_: bench.tasks.solubility.fetch_all}
lookalikes: {_target_: bench.tasks.solubility.exclusion.lookalikes}
test:
  name: tight
  label: Tight set
  rows: {_target_: bench.tasks.solubility.load_test, name: tight}
