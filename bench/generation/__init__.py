"""A semi-supervised variational autoencoder on SELFIES, after Sivaraman et al. 2020."""
