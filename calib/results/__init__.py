"""What a run found: the schema of its files, and the verdict on them."""
