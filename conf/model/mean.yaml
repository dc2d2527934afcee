# The mean of the training values: the model to beat.
_target_: bench.baselines.models.mean.Mean
about:
  title: Training mean
  summary: >-
    Predicts the mean of the training values for every molecule. A method that does not beat it has
    learned nothing.
features: {}
