"""A benchmarking harness for predicting molecular properties from structure."""
