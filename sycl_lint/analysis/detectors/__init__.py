"""Each module listens to the events of a run, and finds one kind of fault. It opens with its method."""
