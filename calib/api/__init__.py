"""The documented Python functions: each runs a workflow, and shows it as its command does."""
