"""Runs the IR of a kernel for many work-items at once, and emits events. It knows no rule."""
