# The mean of the training values: the model to beat.
_target_: bench.baselines.models.mean.Mean
features: {}
