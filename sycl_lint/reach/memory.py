"""Members and globals: what any function in sight stores in them, whenever it runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from sycl_lint.ir.variables import Variable
from sycl_lint.reach.hints import concern_of
from sycl_lint.reach.state import as_held_by
from sycl_lint.reach.values import UNKNOWN, Value, join


class Memory:
    """Only what comes from the device is kept. Other files may store anything, so other values stay unknown."""

    def __init__(self) -> None:
        self._from_device: dict[Variable, Value] = {}
        self._controlled_by: dict[Variable, int] = {}
        self._set_at_run_time: set[Variable] = set()
        self._constants: dict[Variable, Value] = {}
        self._seen: dict[Variable, tuple[Value, Value]] = {}
        self._is_frozen = False

    def store(self, variable: Variable, value: Value, decided_by: int) -> None:
        value = as_held_by(variable, value)
        if self._is_frozen:
            return
        if value.about | value.doubt or (decided_by and value.options):
            value = value.marked(decided_by)
            self._from_device[variable] = join(self._from_device.get(variable, value), value)
        elif value.options:
            self._constants[variable] = join(self._constants.get(variable, value), value)
        else:
            self._set_at_run_time.add(variable)

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """For calls that may never happen."""
        self._is_frozen = True
        yield
        self._is_frozen = False

    def note_controlled(self, variable: Variable, about: int) -> None:
        self._controlled_by[variable] = self._controlled_by.get(variable, 0) | about

    def load(self, variable: Variable, initial: Value) -> Value:
        value = self._current(variable, initial)
        self._seen.setdefault(variable, (initial, value))
        return value

    def has_changed_since_read(self) -> bool:
        """Whether a function read something before another stored it. Asking starts the record anew."""
        seen, self._seen = self._seen, {}
        return any(self._current(variable, initial) != value for variable, (initial, value) in seen.items())

    def _current(self, variable: Variable, initial: Value) -> Value:
        # A constant is taken for the default that the device's answer replaces.
        value = self._from_device.get(variable, initial if initial.about | initial.doubt else None)
        if value is not None:
            return value.becomes(None) if variable in self._set_at_run_time else value
        about = self._controlled_by.get(variable, 0)
        default = self._constants.get(variable, initial)
        if about and default.options and variable not in self._set_at_run_time:
            default = join(default, initial) if initial.options else default
            return default.marked(about, about if len(default.options or ()) != 1 else 0)
        hinted = concern_of(variable.name) if variable.holds_answer else 0
        return Value(None, hinted, hinted) if hinted else UNKNOWN
