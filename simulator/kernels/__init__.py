"""What compiled code shares: the decorators, bitsets, lists, random draws and zones on the circle."""
