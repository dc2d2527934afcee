# Delaney's linear ESOL equation, refitted to the training set.
_target_: sklearn.linear_model.LinearRegression
about:
  title: ESOL equation
  summary: >-
    Delaney's straight-line equation in logP, weight, rotatable bonds and aromatic share. Its
    coefficients are refitted to the training set.
features:
  esol:
    _target_: bench.baselines.featurizers.esol_terms.EsolTerms
