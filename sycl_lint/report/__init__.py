"""Turns findings into diagnostics: merges targets, then applies -W flags, suppressions and the baseline."""
