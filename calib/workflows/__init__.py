"""One driver for each command, from a study to a finished folder."""
