# Delaney's linear ESOL equation, refitted to the training set.
_target_: sklearn.linear_model.LinearRegression
features:
  esol:
    _target_: bench.baselines.featurizers.esol_terms.EsolTerms
