"""The report: the page, figures and tables, drawn from a folder's files alone."""
