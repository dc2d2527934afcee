# 47,382 melting points, in the six sets of Sivaraman et al. 2020.
defaults:
  - override /train@_global_.train: butina_0.6
name: melting_point
title: Melting point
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
card: bench.tasks.melting_point
fetch: {_target_: bench.tasks.melting_point.fetch_all}
# For `bench analyze`: the Ward clusters of the paper's Table 2, and their ClassyFire classes.
published:
  credit: Sivaraman et al. 2020
  rows: {_target_: bench.tasks.melting_point.load_all}
  clusters: {_target_: bench.tasks.melting_point.published.ward_clusters}
  classes: {_target_: bench.tasks.melting_point.published.classyfire}
  forest_mae: [38.33, 31.83, 35.09, 31.71, 35.50, 40.54, 32.91]
