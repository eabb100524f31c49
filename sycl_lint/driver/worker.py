"""The inside of a worker process: one thread analyses, and the main one watches over it."""

import gc
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import NamedTuple

from sycl_lint.config.units import Unit
from sycl_lint.driver.limits import Limits
from sycl_lint.driver.process_state import is_orphan, peak_memory_mib
from sycl_lint.frontend.preambles import PreamblePart
from sycl_lint.modules.questions import Answer, Ask, Module, Question
from sycl_lint.program.results import UnitResult

EXIT_OUT_OF_TIME = 86
EXIT_OUT_OF_MEMORY = 87

_STACK_BYTES = 255 << 20
_RECURSION_LIMIT = 100_000
_FRAME_STACK_WORDS = 1 << 19
_WATCH_SECONDS = 0.05
_SWITCH_SECONDS = 0.0005
"""A thread that prepares a parse waits this long for the interpreter after each read of a file."""


class Prepare(NamedTuple):
    std: str | None
    folder: str


class Analyse(NamedTuple):
    unit: Unit
    precompiled: str
    limits: Limits
    buffers: dict[str, bytes]
    preamble: tuple[PreamblePart, ...]
    is_linked: bool = False
    """It may ask for other files' modules."""
    is_export: bool = False
    """It gives the unit's module, and no findings."""
    transcripts: bytes | None = None
    """Of the unit's last analysis. None if the cache is off."""


class Reply(NamedTuple):
    value: UnitResult | Module | str | None
    """The outcome, the path of the precompiled header, or None after an error."""
    error: str = ""
    is_spent: bool = False
    """The worker should be replaced."""
    transcripts: bytes = b""


class Request(NamedTuple):
    """From a worker in mid-task, which waits for a list of answers."""

    questions: tuple[Question, ...]


def serve(connection: Connection, limits: Limits, parent: int) -> None:
    """Never returns: the parent kills its workers, and a worker exits by itself at a limit or when orphaned."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    # libclang prints its own crash reports; the parent says what matters.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    # Otherwise libclang parses on a thread of its own, with a stack of 8 MiB.
    os.environ["LIBCLANG_NOTHREADS"] = "1"
    # oneAPI's setvars fills these, and Clang obeys them despite -nostdinc. Neither discovery nor the cache would know.
    for variable in ("CPATH", "CPLUS_INCLUDE_PATH"):
        os.environ.pop(variable, None)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    sys.setswitchinterval(_SWITCH_SECONDS)
    threading.stack_size(_STACK_BYTES)

    analyst = _Analyst(connection, limits)
    analyst.start()
    while analyst.is_alive() and not is_orphan(parent):
        if time.process_time() > analyst.deadline:
            os._exit(EXIT_OUT_OF_TIME)
        if analyst.is_busy and analyst.memory_mib() > analyst.most_memory_mib:
            os._exit(EXIT_OUT_OF_MEMORY)
        time.sleep(_WATCH_SECONDS)
    os._exit(1)


class _Analyst(threading.Thread):
    def __init__(self, connection: Connection, limits: Limits) -> None:
        super().__init__(daemon=True)
        self._connection = connection
        self._limits = limits
        self._inherited_mib = peak_memory_mib()
        self.deadline = float("inf")
        self.most_memory_mib = limits.memory_mib

    @property
    def is_busy(self) -> bool:
        return self.deadline != float("inf")

    def memory_mib(self) -> float:
        return peak_memory_mib() - self._inherited_mib

    def run(self) -> None:
        while True:
            task = self._connection.recv()
            # The trees are millions of objects that live to the task's end. Looking for cycles among them would double
            # the time, and the reply need not wait for that.
            gc.disable()
            self._connection.send(self._perform(task))
            gc.enable()

    # CPython keeps frames in blocks of 16 KiB, and maps and unmaps one whenever a recursion crosses a block's end,
    # which costs a tenth of the time. A huge frame gets a block of twice its size, which then holds the others too.
    run.__code__ = run.__code__.replace(co_stacksize=_FRAME_STACK_WORDS)

    def _asker(self) -> Ask:
        """For one task. Its passes ask the same again, and a module's text is sent only once."""
        known: dict[Question, Answer] = {}
        texts: dict[str, str] = {}

        def ask(questions: Sequence[Question]) -> list[Answer]:
            if new := tuple(dict.fromkeys(each for each in questions if each not in known)):
                self._connection.send(Request(new))
                for question, answer in zip(new, self._connection.recv(), strict=True):
                    modules = tuple((path, texts.setdefault(path, text)) for path, text in answer.modules)
                    known[question] = answer._replace(modules=modules)
            return [known[each] for each in questions]

        return ask

    def _perform(self, task: Prepare | Analyse) -> Reply:
        try:
            from sycl_lint.analysis.transcripts import Transcripts
            from sycl_lint.driver import unit_analysis

            if isinstance(task, Prepare):
                return Reply(unit_analysis.prepare(task.std, task.folder))
            if not os.path.exists(task.precompiled):
                return Reply(None, "the precompiled model headers were deleted")
            self.most_memory_mib = task.limits.memory_mib
            self.deadline = time.process_time() + task.limits.processor_seconds
            inputs = task.unit, task.precompiled, task.buffers, task.preamble
            ask = self._asker() if task.is_linked else None
            transcripts = None if task.transcripts is None else Transcripts(task.transcripts)
            result = (
                unit_analysis.export(*inputs) if task.is_export else unit_analysis.analyse(*inputs, ask, transcripts)
            )
            is_spent = self.memory_mib() > self._limits.recycle_mib
            return Reply(result, "", is_spent, transcripts.stored if transcripts else b"")
        except Exception as error:
            # libclang recovers from its own crashes, but may leave anything behind.
            return Reply(None, _describe(error), is_spent=True)
        finally:
            self.deadline = float("inf")


def _describe(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "its code is nested too deeply"
    if isinstance(error, OSError) or type(error).__module__.startswith("sycl_lint"):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"internal error: {type(error).__name__}: {error} ({os.path.basename(frame.filename)}:{frame.lineno})"
