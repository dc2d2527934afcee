# What `bench predict solubility` gives. It ignores the training set, and uses outside data.
_target_: bench.baselines.models.shipped.Shipped
about:
  title: Shipped solubility model
  summary: >-
    The model that comes with the package, as `bench predict solubility` runs it. It is a
    pretrained graph network, and is not fitted to this training set.
features:
  pretrained:
    _target_: bench.baselines.featurizers.pretrained.PretrainedFeatures
    networks: 1  # the one that learned from the other four
    neutral_parent: true
shipped: solubility
quantity: ${task.quantity}
unit: ${task.unit}
