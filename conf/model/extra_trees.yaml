# Extremely randomised trees, which Conn's scripts fit where the text says random forest.
defaults:
  - rf
  - _self_
_target_: bench.baselines.models.forest.ExtraTrees
about:
  title: Extra trees
  summary: >-
    The average of many decision trees whose split points are drawn at random. It is quicker than a
    random forest and gives smoother predictions.
