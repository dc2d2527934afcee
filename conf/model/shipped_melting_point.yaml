# What `bench predict melting_point` gives. It ignores the training set, and uses outside data.
_target_: bench.baselines.models.shipped.Shipped
about:
  title: Shipped melting point model
  summary: >-
    The model that comes with the package, as `bench predict melting_point` runs it. It is a
    pretrained graph network, and is not fitted to this training set.
features:
  pretrained:
    _target_: bench.baselines.featurizers.pretrained.PretrainedFeatures
    networks: null
    neutral_parent: false
shipped: melting_point
quantity: ${task.quantity}
unit: ${task.unit}
