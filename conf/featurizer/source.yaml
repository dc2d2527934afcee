# Marks the rows that a pool borrowed, so that any model can learn their offset: [rdkit,source].
source:
  _target_: bench.baselines.featurizers.origin.Origin
  about:
    title: Source of the row
    summary: Says whether a training row was borrowed from another set. New molecules are predicted as the task's own.
