"""Cache, workers, limits, provenance and logging."""
