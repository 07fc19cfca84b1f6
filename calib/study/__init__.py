"""The study file: its schema, its errors, and the observed summaries that it gives."""
