# AstraZeneca at pH 7.4: 529 molecules, from clusters that training does not have.
defaults:
  - override /train@_global_.train: az
name: solubility_az
title: Solubility, AstraZeneca
property: solubility
quantity: solubility at pH 7.4
unit: log mol/L
metric: rmse
tolerance: 0.5
ceiling: -2.82
at_ceiling: 1% of the test values are the highest that the source reports, 1.5 mM
card: bench.tasks.solubility_az
test:
  name: az_test
  label: AstraZeneca test set
  rows: {_target_: bench.tasks.solubility_az.load_split, part: test}
