"""Runs the IR: host code to learn who launches what, and kernels to learn what their work-items do."""
