"""A run of the host's code that follows each allocation, and the commands that are in flight."""
