"""Jobs, their folders and stored simulations, and the executors that run them."""
