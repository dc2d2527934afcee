# Conn's: 50 resamples of 70/30, tuned inside each, then tuned and fitted on everything.
defaults:
  - override /search@_global_.search: grid
name: nested
resamples: 50
held_out: 0.3
