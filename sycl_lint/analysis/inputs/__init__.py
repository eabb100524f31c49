"""Works out the values that the host gives a kernel, with samples for those that only run time knows."""
