"""Lets the caller of a run give it up. The stages in between need not know."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_SHOULD_STOP: ContextVar[Callable[[], bool] | None] = ContextVar("should_stop", default=None)


class Cancelled(Exception):
    """The caller no longer wants the run."""


@contextmanager
def cancellable(should_stop: Callable[[], bool] | None) -> Iterator[None]:
    token = _SHOULD_STOP.set(should_stop)
    try:
        yield
    finally:
        _SHOULD_STOP.reset(token)


def is_cancellable() -> bool:
    return _SHOULD_STOP.get() is not None


def stop_if_cancelled() -> None:
    if (should_stop := _SHOULD_STOP.get()) and should_stop():
        raise Cancelled
