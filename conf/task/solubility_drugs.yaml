# 72 recently approved drugs.
defaults:
  - override /train@_global_.train: d2999
name: solubility_drugs
title: Solubility, recent drugs
property: solubility
quantity: intrinsic solubility
unit: log mol/L
metric: rmse
tolerance: 0.5
card: bench.tasks.solubility_drugs
test:
  name: drugs_test
  label: Recent drugs
  rows: {_target_: bench.tasks.solubility_drugs.load_test}
