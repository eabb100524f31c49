"""What the work-items of a kernel do."""
