"""Finds the directives in the text of one comment: `sycl-lint: VERB[...]` and the NOLINT family."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from sycl_lint.config.rules import rule_groups, rule_names
from sycl_lint.config.target_lists import glob_problem, matches_any
from sycl_lint.targets.targets import Target
from sycl_lint.wording import did_you_mean

VERBS = ("ignore", "ignore-file", "ignore-begin", "ignore-end", "targets", "targets-file")
UNUSED_RULE = "unused-suppression"
_TIDY_PREFIX = "sycl-"
_ITEMS = rb"(?P<items>(?:[^\[\]]|\[[!\w-]+\])*)"  # A glob may hold a class, as in `sm_[89]0`.
_OWN = rb"(?<![^\s/*])sycl-lint(?P<colon>\s*:|(?=\s))\s*(?P<verb>[\w-]*)(?:\s*(?P<open>\[)(?:%b\])?)?" % _ITEMS
_TIDY = rb"(?<![\w`])(?P<verb>NOLINT(?:NEXTLINE|BEGIN|END)?)\s*\((?P<items>[^()]*)\)"
_OPENING = re.compile(rb"\s*(?:sycl-lint(?:\s*:|\s+[\w-]+\s*\[)|NOLINT)")


class Selector(NamedTuple):
    """One `RULE@TARGET_GLOB`. Only NOLINT lets the rule be a glob."""

    rule: str
    target_glob: str | None = None

    def selects(self, rule: str, target: Target | None) -> bool:
        # A wildcard would hide the report that it is itself unused.
        if not fnmatchcase(rule, self.rule) or (rule == UNUSED_RULE and self.rule != rule):
            return False
        return self.target_glob is None or (target is not None and matches_any(target, [self.target_glob]))

    def __str__(self) -> str:
        return f"{self.rule}@{self.target_glob}" if self.target_glob else self.rule


class Written(NamedTuple):
    """A directive as written. What is valid in it takes effect even if it has problems."""

    verb: str
    start: int
    end: int
    selectors: tuple[Selector, ...] = ()
    target_globs: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


def parse_directives(text: bytes, in_use: Sequence[Target] = ()) -> list[Written]:
    """`text` is a comment with its markers blanked. A glob may name a target `in_use` that the tables lack."""
    found = (*_own_directives(text, in_use), *_tidy_directives(text))
    return sorted((each for each in found if _opens_with_directive(text, each.start)), key=lambda each: each.start)


def _opens_with_directive(text: bytes, offset: int) -> bool:
    """Of the line at an offset. After other text, a directive is prose or part of code that is commented out."""
    return bool(_OPENING.match(text, text.rfind(b"\n", 0, offset) + 1))


def _own_directives(text: bytes, in_use: Sequence[Target]) -> Iterator[Written]:
    for match in re.finditer(_OWN, text):
        verb = match["verb"].decode()
        written = Written(verb, match.start(), match.start() + len(match[0].rstrip()))
        # A reason may mention the tool, so an incomplete directive only counts at the start of a line.
        starts_line = not text[text.rfind(b"\n", 0, match.start()) + 1 : match.start()].strip()
        if not (match["open"] and (match["colon"] or verb in VERBS)) and not (starts_line and match["colon"]):
            continue
        if problem := _form_problem(match, verb):
            yield written._replace(problems=(problem,))
        elif verb.startswith("targets"):
            globs = _items(match["items"])
            problems = tuple(filter(None, (glob_problem(glob, in_use) for glob in globs)))
            # A misspelt glob must not take the target that it meant out of the check.
            yield written._replace(target_globs=() if problems else tuple(globs), problems=problems)
        else:
            judged = {item: _selector_problem(item, in_use) for item in _items(match["items"])}
            selectors = tuple(Selector(*item.split("@")) for item, problem in judged.items() if not problem)
            yield written._replace(selectors=selectors, problems=tuple(filter(None, judged.values())))


def _form_problem(match: re.Match[bytes], verb: str) -> str | None:
    if verb not in VERBS:
        return f"unknown directive '{verb}'{did_you_mean(verb, VERBS) or '; use one of ' + ', '.join(VERBS)}"
    if not match["colon"]:
        return "expected ':' after 'sycl-lint'"
    if match["open"] and match["items"] is None:
        return f"expected ']' to close the list of '{verb}'"
    if not _items(match["items"] or b""):
        subject, example = ("target", "TARGET_GLOB") if verb.startswith("targets") else ("rule", "RULE")
        return f"'{verb}' names no {subject}; write {verb}[{example}]"
    return None


def _selector_problem(item: str, in_use: Sequence[Target]) -> str | None:
    rule, has_glob, glob = item.partition("@")
    if rule in rule_groups():
        return f"'{rule}' is a group; name the rule to ignore"
    if rule not in rule_names():
        return f"unknown rule '{rule}'{did_you_mean(rule, rule_names())}"
    if has_glob and (not glob or "@" in glob):
        return f"expected one target glob after '{rule}@'"
    return glob_problem(glob, in_use) if glob else None


def _tidy_directives(text: bytes) -> Iterator[Written]:
    """Names without our prefix belong to other tools."""
    for match in re.finditer(_TIDY, text):
        globs = [item.removeprefix(_TIDY_PREFIX) for item in _items(match["items"]) if item.startswith(_TIDY_PREFIX)]
        known = [glob for glob in globs if any(fnmatchcase(rule, glob) for rule in rule_names())]
        problems = tuple(
            f"unknown rule '{_TIDY_PREFIX}{glob}'{did_you_mean(glob, rule_names(), _TIDY_PREFIX)}"
            for glob in globs
            if glob not in known
        )
        if globs:
            yield Written(match["verb"].decode(), *match.span(), tuple(map(Selector, known)), problems=problems)


def _items(text: bytes) -> list[str]:
    joined = re.sub(r"\s*@\s*", "@", " ".join(text.decode(errors="replace").split()))
    return [item.strip() for item in joined.split(",") if item.strip()]
