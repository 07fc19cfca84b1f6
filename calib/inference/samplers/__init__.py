"""Sequential Monte Carlo for any differentiable density."""
