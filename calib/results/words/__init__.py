"""A fit in a researcher's words."""
