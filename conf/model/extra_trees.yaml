# Extremely randomised trees, which Conn's scripts fit where the text says random forest.
defaults:
  - rf
  - _self_
_target_: bench.baselines.models.forest.ExtraTrees
