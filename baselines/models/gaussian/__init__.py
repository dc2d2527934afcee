"""The parts of the Gaussian processes.

Products of matrices go through SciPy's BLAS: the one in NumPy 1.26, which GPflow needs, does not
recognise recent processors and is several times slower on them.
"""
