"""Featurizers and models, written against `bench.contracts`."""
