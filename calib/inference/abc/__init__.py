"""Approximate Bayesian computation by sequential Monte Carlo."""
