"""Ties within a test set, and the ranking of methods across them."""
