"""Mordred's 2D descriptors (Moriwaki et al. 2018, J Cheminform 10:4).

The families on which Mordred spends its time are computed here, a whole family at once and to
Mordred's definitions. The library computes the others, and the tests hold ours to its values.
"""
