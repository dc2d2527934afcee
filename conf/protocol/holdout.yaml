# Fit on all training rows, and score the test set.
name: holdout
