"""The learned distribution of the summaries, and the posterior density that it gives."""
