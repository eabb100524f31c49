"""Answers the units' questions about other files, and keeps what each unit has relied on."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.config.units import Unit
from sycl_lint.driver.cache import Imported, ResultCache
from sycl_lint.driver.relocation import Places, files_named_in, moor, places_in, relocated
from sycl_lint.modules.limits import MOST_FILES_PER_UNIT
from sycl_lint.modules.questions import WITHHELD, Answer, Module, Question
from sycl_lint.program.results import UnitResult
from sycl_lint.source.files import Sources

if TYPE_CHECKING:
    from sycl_lint.discovery.neighbours import Neighbours


class _Offer(NamedTuple):
    files: tuple[str, ...]
    text: Callable[[], str]
    digests: dict[str, str]
    is_failure: bool


class _Resolved(NamedTuple):
    question: Question
    providers: tuple[Unit, ...]
    is_cut: bool


class Links:
    """For one run of the workers. The same questions in the same order get the same answers."""

    def __init__(self, neighbours: "Neighbours | None", cache: ResultCache | None, sources: Sources) -> None:
        self._neighbours, self._cache, self._sources = neighbours, cache, sources
        self._read_places = lru_cache(MOST_FILES_PER_UNIT)(places_in)
        self._offers: dict[Unit, _Offer] = {}
        self._absent: set[Unit] = set()
        self._asked: dict[Unit, dict[Question, _Resolved]] = defaultdict(dict)
        self._read: dict[Unit, set[str]] = defaultdict(set)
        self._sent: dict[Unit, set[str]] = defaultdict(set)

    @property
    def has_neighbours(self) -> bool:
        return self._neighbours is not None

    def is_planned(self, unit: Unit) -> bool:
        return bool(self._neighbours and self._neighbours.files.is_planned(unit))

    def start(self, unit: Unit) -> None:
        """Forgets what it has asked."""
        for each in (self._asked, self._read, self._sent):
            each.pop(unit, None)

    def lacking(self, unit: Unit, questions: Sequence[Question]) -> list[Unit]:
        """The files whose modules must be written before these can be answered."""
        providers = (each for resolved in self._resolve(unit, questions) for each in resolved.providers)
        return self.without_module([*dict.fromkeys(providers)])

    def digests_of(self, provider: Unit) -> dict[str, str]:
        return self._offers[provider].digests

    def without_module(self, providers: Sequence[Unit]) -> list[Unit]:
        for provider in (each for each in providers if each not in self._offers and each not in self._absent):
            if stored := self._cache and self._cache.load_module(provider):
                module, text = stored
                self._offers[provider] = _Offer(module.files, text, dict(module.digests), False)
            else:
                self._absent.add(provider)
        return [each for each in providers if each not in self._offers]

    def add(self, provider: Unit, module: Module | None) -> None:
        """None if the file could not be read. Its own analysis says why."""
        files, digests, text = module or Module()
        self._offers[provider] = _Offer(files, lambda: text, dict(digests), module is None)
        if module and self._cache:
            self._cache.store_module(provider, module)

    def answer(self, unit: Unit, questions: Sequence[Question]) -> list[Answer]:
        answers, sent = [], self._sent[unit]
        for resolved in self._resolve(unit, questions):
            offers, is_cut = self._offers_for(resolved)
            texts = tuple((path, "" if path in sent else offer.text()) for path, offer in offers.items())
            answers.append(Answer(texts, is_cut))
            sent.update(offers)
        return answers

    def renewed(self, unit: Unit, result: UnitResult, imported: Imported) -> UnitResult | None:
        """A cached result with its places as they now are. None if the other files give other answers."""
        if not self._cache or self._digest(unit, imported.questions) != imported.digest:
            return None
        edited = {path for path, digest in imported.pointed_into if self._cache.digest_of(path) != digest}
        if not edited or not edited.isdisjoint(imported.fixed):
            return None if edited else result
        moorings = [each for each in imported.moorings if each.span.path in edited]
        return relocated(result, moorings, self._places_in(unit, edited), self._sources)

    def _places_in(self, unit: Unit, files: set[str]) -> dict[str, Places]:
        """Of the modules that it has been given, and that have read one of those files."""
        given = (item for resolved in self._asked[unit].values() for item in self._offers_for(resolved)[0].items())
        offers = {path: offer for path, offer in given if not files.isdisjoint(offer.files)}
        return {path: self._read_places(path, offer.text()) for path, offer in offers.items()}

    def provider_files(self, unit: Unit) -> set[str]:
        asked = self._asked[unit].values()
        return {path for resolved in asked for each in resolved.providers for path in self._offers[each].files}

    def finish(self, unit: Unit, result: UnitResult) -> tuple[UnitResult, Imported | None]:
        """With what to store beside it. None if a file that it asked for failed, which may not happen again."""
        asked = self._asked[unit]
        offers = [self._offers[each] for resolved in asked.values() for each in resolved.providers]
        imported = Imported(tuple(asked), self._digest(unit, tuple(asked)))
        if others := {path for offer in offers for path in offer.files}.difference(result.files):
            files = files_named_in(result, others)
            if files and self._cache:
                moorings, fixed = moor(result, files, [*self._places_in(unit, files).values()], self._sources)
                digests = tuple((path, self._cache.digest_of(path)) for path in sorted(files))
                imported = imported._replace(pointed_into=digests, moorings=moorings, fixed=fixed)
            result = result._replace(imported_files=tuple(sorted(files)))
        self.start(unit)
        return result, None if any(offer.is_failure for offer in offers) else imported

    def _digest(self, unit: Unit, questions: Sequence[Question]) -> str:
        answers = []
        for resolved in self._resolve(unit, questions):
            offers, is_cut = self._offers_for(resolved)
            answers.append([is_cut, *((path, offer.digests[resolved.question.key]) for path, offer in offers.items())])
        return hashlib.sha256(json.dumps((self.has_neighbours, answers)).encode()).hexdigest()

    def _offers_for(self, resolved: _Resolved) -> tuple[dict[str, _Offer], bool]:
        """Callers are all given, or none: the few in sight would stand for all the values that are passed."""
        key, offers = resolved.question.key, {each.path: self._offers[each] for each in resolved.providers}
        having = {path: offer for path, offer in offers.items() if key in offer.digests}
        is_withheld = any(offer.is_failure or offer.digests.get(key) == WITHHELD for offer in offers.values())
        if resolved.question.kind == "callers" and is_withheld:
            return {}, True
        return having, resolved.is_cut

    def _resolve(self, unit: Unit, questions: Sequence[Question]) -> Iterator[_Resolved]:
        asked, read = self._asked[unit], self._read[unit]
        for question in questions:
            if question not in asked:
                found = self._neighbours.providers(unit, question) if self._neighbours else ()
                paths = set() if question.is_device_code else {each.path for each in found or ()}
                is_cut = found is None or len(read | paths) > MOST_FILES_PER_UNIT
                read.update(() if is_cut else paths)
                asked[question] = _Resolved(question, () if is_cut else found or (), is_cut)
            yield asked[question]
