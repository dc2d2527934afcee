# Any outside program: see docs/outside-programs.md.
_target_: bench.baselines.models.command.Command
about:
  title: Outside program
  summary: >-
    A program of your own that trains from one CSV file and predicts another. It runs in its own
    environment and never sees a test label.
features: {}
# Lists of arguments. {train}, {test} and {predictions} stand for CSV files, {model} for a folder.
train_command: []
predict_command: []
version_command: []
# The folder of a virtual or conda environment, or its name in BENCH_ENVIRONMENTS. null: the PATH.
environment: null
packages: []
keep: "**/*"  # the files in {model} that predicting needs
column: prediction
time_limit: 86400  # seconds, for each call
