"""Sets the process up for the protocol, or says what is missing."""

import logging
import os
import signal
from collections.abc import Sequence
from contextlib import suppress

from sycl_lint.config.options import Options
from sycl_lint.errors import UsageError


def serve(arguments: Sequence[str], options: Options) -> int:
    """Returns the exit status, which the protocol wants to be 1 if the editor did not ask for a shutdown."""
    try:
        from sycl_lint.server.handlers import Server
    except ImportError as error:
        if (error.name or "").startswith("sycl_lint"):
            raise
        raise UsageError(
            f"--server needs the 'server' extra ({error}); install it with: pip install 'sycl-lint[server]'"
        ) from error
    # pygls also shows its errors in the editor, and there without a traceback.
    logging.getLogger("pygls").addHandler(logging.NullHandler())
    # Unwinding would wait for the thread that reads the input. The checker ends when its pipe closes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    server = Server(arguments, options)
    with suppress(BrokenPipeError), open(os.dup(0), "rb") as given, open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # Nothing that is printed can break the protocol.
        try:
            server.start_io(given, answers)
        finally:
            server.close()
    return 0 if server.was_shut_down else 1
