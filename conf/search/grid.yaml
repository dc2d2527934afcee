# Every point of the model's space, by cross-validated RMSE on training rows.
name: grid
folds: 5
# For models that train by epoch: stop a trial that is behind the median. null turns it off.
pruning: {n_startup_trials: 3, n_warmup_steps: 10}
