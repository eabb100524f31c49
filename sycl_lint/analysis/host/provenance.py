"""Where a value came from, apart from what it is. It survives casts, and lasts where the value itself is forgotten."""

from __future__ import annotations


class Provenance:
    __slots__ = ()

    def joined(self, other: Provenance) -> Provenance | None:
        """What holds of a value that may have either of two. Repeating it must soon change nothing."""
        return None

    def widened(self, other: Provenance) -> Provenance | None:
        return self.joined(other)

    def escape(self) -> None:
        """Code out of sight has the value."""

    def in_faded_object(self) -> Provenance:
        """For a member of an object whose flags are forgotten."""
        return self

    @property
    def outlasts_writes(self) -> bool:
        """It is taken to stay where a write that is not followed could replace the value, but is not known to."""
        return False

    @property
    def is_of_elements(self) -> bool:
        """It describes a container, whatever is stored in that."""
        return False
