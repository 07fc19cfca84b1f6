"""Exports and tables in, a corpus and the account of its making out."""
