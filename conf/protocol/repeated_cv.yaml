# 5 x 5 repeated cross-validation, then a fit on everything.
name: repeated_cv
folds: 5
repeats: 5
