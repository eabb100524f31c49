"""What the host gives each launch, as terms over the inputs of the program."""
