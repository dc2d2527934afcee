# OpenADMET's blind challenge on a drug programme: 2,170 molecules, as log10(µM + 1) - 6.
defaults:
  - override /train@_global_.train: expansion
name: solubility_expansion
title: Solubility, Expansion
property: solubility
quantity: kinetic solubility
unit: log mol/L
metric: mae
tolerance: 0.5
ceiling: -3.7 # where the plateau begins
at_ceiling: 62% of the test values lie on the assay's plateau, from about 200 µM up
post_hoc: true
published_scores:
  - {method: LightGBM, score: 0.454, source: PatWalters/model-validation-central}
  - {method: CheMeleon, score: 0.358, source: PatWalters/model-validation-central}
  - {method: Atom-JEPA-Bio, score: 0.322, source: PatWalters/model-validation-central}
card: bench.tasks.solubility_expansion
test:
  name: expansion_test
  label: Expansion test set
  rows: {_target_: bench.tasks.solubility_expansion.load_split, part: test}
