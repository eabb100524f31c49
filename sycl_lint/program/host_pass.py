"""The host's pass among the names of targets."""

HOST = "host pass"
"""In `UnitResult.inactive`, it marks the text that the host's compiler skips."""
