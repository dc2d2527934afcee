# The shipped network, adapted to the training set. Uses outside data.
_target_: bench.baselines.models.multitask.Multitask
about:
  title: Adapted pretrained network
  summary: >-
    A graph network that learned from public measurements of 96,000 structures, with a new last
    layer fitted to the training set. It learns from bounds and from other measured columns too.
features:
  pretrained:
    _target_: bench.baselines.featurizers.pretrained.PretrainedFeatures
    networks: null
    neutral_parent: false
centres: 1024
metric: ${oc.select:task.metric,rmse}
