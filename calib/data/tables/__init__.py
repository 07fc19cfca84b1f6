"""Tables of any kind, as text under a header."""
