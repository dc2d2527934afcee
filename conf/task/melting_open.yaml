# Bradley's 11,487 Open Notebook melting points. Needs no download.
defaults:
  - override /train@_global_.train: open_notebook
name: melting_open
title: Melting point, open data
property: melting_point
quantity: melting point
unit: K
metric: mae
tolerance: 30
noise_floor: [11, 16]
subsets:
  drug_like: {label: Drug-like range, low: 323.15, high: 523.15}
  # Far more rows hold 17 °C than chance allows, so some are likely placeholders.
  no_spike: {label: Without 290.15 K, without: 290.15}
card: bench.tasks.melting_open
fetch: {_target_: bench.tasks.melting_open.load_joined}
test:
  name: open_notebook_test
  label: Open Notebook test set
  rows: {_target_: bench.tasks.melting_open.load_split, part: test}
