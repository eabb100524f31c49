"""The user's files as text: reading them, places in them, and their comments, macros and `#if`s."""
