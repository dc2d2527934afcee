# 5 x 5 repeated cross-validation, then a fit on everything.
name: repeated_cv
_target_: bench.runs.protocols.RepeatedFolds
folds: 5
repeats: 5
