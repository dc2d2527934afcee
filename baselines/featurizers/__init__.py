"""Featurizers, one to a file."""
