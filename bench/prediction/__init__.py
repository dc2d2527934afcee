"""Predicting new molecules with a finished run."""
