"""Recognises code that assumes a sub-group size, and masks that are too narrow.

Nothing here bears on uniformity. To remove it, drop `Value.idiom` and the calls to `recognise`.
"""
