# Conn's: 50 resamples of 70/30, tuned inside each, then tuned and fitted on everything.
defaults:
  - override /search@_global_.search: grid
name: nested
_target_: bench.runs.protocols.RandomResamples
resamples: 50
held_out: 0.3
in_full: 50  # a record says so if it has fewer
