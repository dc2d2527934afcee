# Therapeutics Data Commons' scaffold split of AqSolDB: all 1,997 test rows.
defaults:
  - override /train@_global_.train: tdc
name: solubility_tdc
title: Solubility, TDC
property: solubility
quantity: aqueous solubility
unit: log mol/L
metric: mae
tolerance: 0.5
published_scores:
  - {method: MiniMol, score: 0.741, source: TDC leaderboard}
card: bench.tasks.solubility_tdc
test:
  name: tdc_test
  label: TDC test set
  rows: {_target_: bench.tasks.solubility_tdc.load_split, part: test}
