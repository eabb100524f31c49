"""Answers what the directives say about a place, and remembers which of them did some work."""

from collections.abc import Iterable, Iterator

from sycl_lint.config.rules import rule_names
from sycl_lint.config.target_lists import matches_any
from sycl_lint.diagnostics import Span
from sycl_lint.program.results import Finding
from sycl_lint.report.control_comments import ControlComment, ControlComments, read_control_comments
from sycl_lint.report.directive_syntax import UNUSED_RULE, Selector
from sycl_lint.report.scope import Scope
from sycl_lint.report.skipped_text import SkippedText
from sycl_lint.source.files import Sources
from sycl_lint.targets.targets import Target


class Suppressions:
    def __init__(self, scope: Scope, sources: Sources) -> None:
        self._scope = scope
        self._sources = sources
        self._skipped = SkippedText(scope)
        self._files: dict[str, ControlComments] = {}
        self._used: set[Span] = set()
        self._directives = [directive for path in scope.user_files for directive in self._read(path).valid]
        beyond = [path for result in scope.callers for path in result.files]
        beyond += (path for result in scope.results for path in result.imported_files)
        of_callers = (each for path in beyond for each in self._read(path).valid)
        self._selectors = {selector for each in (*self._directives, *of_callers) for selector in each.selectors}

    def may_silence(self, rule: str, target: Target | None) -> bool:
        return any(selector.selects(rule, target) for selector in self._selectors)

    def silences(self, rule: str, target: Target | None, places: Iterable[Span]) -> bool:
        """Every directive that fits counts as used."""
        fitting = [
            directive.span
            for directive in self._at(places, target)
            if any(selector.selects(rule, target) for selector in directive.selectors)
        ]
        self._used.update(fitting)
        return bool(fitting)

    def admits(self, target: Target, places: Iterable[Span]) -> bool:
        """No `targets[...]` at these places leaves the target out."""
        for each in self._at(places, target):
            if each.target_globs and not matches_any(target, each.target_globs):
                return False
        return True

    def files_left_without_target(self) -> set[str]:
        return {
            directive.span.path
            for directive in self._directives
            if directive.target_globs
            and not any(matches_any(t, directive.target_globs) for t in self._scope.targets_in(directive.span.path))
        }

    def invalid(self) -> Iterator[Finding]:
        for path in self._scope.user_files:
            for span, message in self._read(path).problems:
                assert span is not None
                yield Finding("invalid-suppression", span, message, targets=())

    def unused(self, unfollowed_calls: Iterable[Span]) -> Iterator[Finding]:
        """To be called once all other findings have been judged."""
        self._used.update(directive.span for directive in self._at(unfollowed_calls))
        for directive in self._directives:
            selectors = directive.selectors
            if not selectors or directive.span in self._used or any(each.rule == UNUSED_RULE for each in selectors):
                continue
            targets = self._scope.targets_at(directive.span)
            if all(self._was_checked(selector, directive.span.path, targets) for selector in selectors):
                names = ", ".join(map(str, selectors))
                yield Finding(UNUSED_RULE, directive.span, f"the suppression of '{names}' silences nothing", targets=())

    def _was_checked(self, selector: Selector, path: str, targets: Iterable[Target]) -> bool:
        return any(
            selector.selects(rule, target) and self._scope.settings.severity(rule, path, target)
            for target in targets
            for rule in rule_names()
        )

    def _at(self, places: Iterable[Span], target: Target | None = None) -> list[ControlComment]:
        return [
            each
            for place in places
            for each in self._read(place.path).by_line.get(place.line, ())
            if each.applies_at(place) and not (target and self._skipped.hides(each.span, place, target.name))
        ]

    def _read(self, path: str) -> ControlComments:
        if path not in self._files:
            in_use = tuple(self._scope.targets.values())
            self._files[path] = read_control_comments(self._sources[path], in_use, self._skipped.is_never_read)
        return self._files[path]
