"""The checker as the server sees it. It is started afresh and not forked, as the server has threads."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from sycl_lint.server.exchange import Outcome, Request, receive, send

_PROGRAM = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from sycl_lint.server.checker import main; main(sys.argv[2:])"
)
_SECONDS_TO_END = 2


class CheckerLink:
    def __init__(self, arguments: Sequence[str]) -> None:
        self.folder = os.getcwd()
        """The workspace, which is the checker's working folder."""
        self._started_in: tuple[int, int] | None = None
        # -P, so that no Python file of the user's project is imported.
        search_path = json.dumps([os.path.abspath(folder) for folder in sys.path])
        self._command = (sys.executable, "-P", "-c", _PROGRAM, search_path, *arguments)
        self._process: subprocess.Popen[bytes] | None = None
        self._writer, self._reader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    async def check(self, request: Request) -> Outcome | None:
        """One at a time. None if it was cancelled."""
        try:
            if not os.path.isdir(self.folder):
                self.stop()
                return Outcome(problems=(f"the workspace {self.folder} is gone; nothing is checked until it is back",))
            # A process stays in a folder that was removed or renamed, and so do its workers.
            status = os.stat(self.folder)
            identity = (status.st_dev, status.st_ino)
            if self._process is None or self._process.poll() is not None or identity != self._started_in:
                self.stop()
                self._started_in = identity
                pipe = subprocess.PIPE
                self._process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe, cwd=self.folder)
            assert self._process.stdout
            self._send(request)
            outcome: Outcome | None = await asyncio.wrap_future(self._reader.submit(receive, self._process.stdout))
        except EOFError:
            self.stop()
            return Outcome(problems=("the checking process crashed; it starts again at the next edit",))
        except OSError as error:
            return Outcome(problems=(f"cannot start the checking process: {error}",))
        return outcome

    def cancel(self) -> None:
        self._send(None)

    def stop(self) -> None:
        """The checker ends its workers. If it has to be killed, they notice and end by themselves."""
        process, self._process = self._process, None
        if process is None:
            return
        process.terminate()
        try:
            process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        for stream in filter(None, (process.stdin, process.stdout)):
            with suppress(OSError):
                stream.close()

    def _send(self, message: Request | None) -> None:
        # A checker that has died is noticed by the reader.
        if self._process and self._process.stdin:
            self._writer.submit(send, self._process.stdin, message)
