"""The files that `python -m bench.baselines.pretrained` wrote."""
