"""Conditional normalising flows, and the engine that trains them on the prior."""
