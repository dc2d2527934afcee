# Biogen at pH 6.8: the 435 test molecules of Fang et al. 2023.
defaults:
  - override /train@_global_.train: biogen
name: solubility_biogen
title: Solubility, Biogen
property: solubility
quantity: solubility at pH 6.8
unit: log mol/L
metric: rmse
tolerance: 0.5
ceiling: -4.0 # where the plateau begins
at_ceiling: 55% of the test values lie on the assay's plateau, from 100 µM up
card: bench.tasks.solubility_biogen
test:
  name: biogen_test
  label: Biogen test set
  rows: {_target_: bench.tasks.solubility_biogen.load_split, part: test}
