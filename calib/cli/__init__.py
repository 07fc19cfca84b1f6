"""Arguments, exit codes, progress, and what the terminal shows."""
