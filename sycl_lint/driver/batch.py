"""Runs units on the pool, and has the modules that they ask for written meanwhile."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING

from sycl_lint.config.units import Unit
from sycl_lint.driver.fingerprint import tool_fingerprint
from sycl_lint.driver.limits import Limits
from sycl_lint.driver.links import Links
from sycl_lint.driver.pool import Pool
from sycl_lint.driver.store import Store
from sycl_lint.driver.worker import Analyse, Reply, Request
from sycl_lint.frontend.preambles import PreamblePart
from sycl_lint.modules.questions import Module
from sycl_lint.source.files import Sources

if TYPE_CHECKING:
    from sycl_lint.driver.preamble_plan import PreamblePlan

_Models = Mapping[str | None, Reply]


class Batch:
    def __init__(
        self,
        pool: Pool,
        limits: Limits,
        sources: Sources,
        links: Links,
        transcripts: Store | None = None,
        *,
        is_export: bool = False,
    ) -> None:
        self._pool, self._limits, self._links, self._is_export = pool, limits, links, is_export
        self.sources, self._transcripts = sources, transcripts
        self.size_of = cache(sources.size)
        self.on_preamble: set[int] = set()
        """The units of the last attempt that had one."""

    def attempt(
        self, units: Mapping[int, Unit], models: _Models, plan: "PreamblePlan | None"
    ) -> Iterator[tuple[int, Reply]]:
        """In the order of `units`, as far as they start."""
        keys, tasks, preambles = [], [], plan.of_all(units) if plan else {}
        self.on_preamble = {key for key, parts in preambles.items() if parts}
        for key, unit in units.items():
            model = models[unit.flags.std]
            if isinstance(model.value, str):
                keys.append(key)
                tasks.append(self._task(unit, model.value, preambles.get(key, ()), self._is_export))
                self._links.start(unit)
            else:
                yield key, Reply(None, f"the model headers could not be precompiled: {model.error}")
        preamble_of = {task.unit.path: task.preamble for task in tasks}
        waiting: dict[int, Request] = {}
        ordered: set[Unit] = set()
        for index, message in self._pool.perform(tasks):
            if isinstance(message, Request):
                waiting[index] = message
            elif index < len(keys):
                waiting.pop(index, None)
                if self._transcripts and message.transcripts:
                    name, is_transient = _transcripts_key(tasks[index].unit), bool(self.sources.buffers)
                    self._transcripts.write(name, message.transcripts, is_transient=is_transient)
                yield keys[index], message
            else:
                self._links.add(tasks[index].unit, message.value if isinstance(message.value, Module) else None)
            for asker, request in list(waiting.items()):
                if not (lacking := self._links.lacking(tasks[asker].unit, request.questions)):
                    self._pool.answer(asker, self._links.answer(tasks[asker].unit, waiting.pop(asker).questions))
                for unit in (each for each in lacking if each not in ordered):
                    ordered.add(unit)
                    model = models.get(unit.flags.std, Reply(None))
                    preamble = preamble_of.get(unit.path) if self._links.is_planned(unit) else None
                    if preamble is None:
                        preamble = plan.of_latecomer(unit) if plan else ()
                    tasks.append(self._task(unit, str(model.value or ""), preamble, is_export=True))

    def _task(self, unit: Unit, model: str, preamble: tuple[PreamblePart, ...], is_export: bool) -> Analyse:
        limits = self._limits.scaled(len(unit.targets), sum(map(self.size_of, (unit.path, *unit.headers))))
        task = Analyse(unit, model, limits, self.sources.buffers, preamble, self._links.has_neighbours, is_export)
        if self._transcripts and not is_export:
            return task._replace(transcripts=self._transcripts.read(_transcripts_key(unit)) or b"")
        return task


def _transcripts_key(unit: Unit) -> str:
    """Each transcript knows which launch it is for, so the file's text is no part of the key."""
    named = tool_fingerprint(), "transcripts", unit.path, unit.flags, [target.name for target in unit.targets]
    return hashlib.sha256(json.dumps(named).encode()).hexdigest()
