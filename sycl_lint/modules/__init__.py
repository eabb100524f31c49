"""Writes modules, the IR that one file offers to the others, and links a unit to those that it needs."""
