"""Records in, a corpus out: duplicates, authors and references."""
