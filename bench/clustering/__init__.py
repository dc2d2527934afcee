"""Grouping molecules by structure."""

# MOLAN clusters on Morgan fingerprints of radius 2 and this length.
FINGERPRINT_BITS = 1024
