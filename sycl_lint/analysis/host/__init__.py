"""Runs host code over partly known values: which launches a target gets to, by which calls and with which values."""
