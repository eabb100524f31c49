"""Chooses values for the inputs of a launch, and makes what the executor is given from them."""
