"""Typed access to the back-end tables in rules/tables."""
