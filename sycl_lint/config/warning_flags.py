"""Clang's -W flags, applied to our rules."""

from collections.abc import Iterable
from functools import cache

from sycl_lint.config.rules import all_rules, rule_groups, rule_names
from sycl_lint.diagnostics import Severity
from sycl_lint.errors import UsageError
from sycl_lint.wording import did_you_mean

# Builds pass this to hide the SYCL attributes from other compilers. It must not become a blanket switch here.
_WITHOUT_EFFECT = "unknown-attributes"
_PREFIXES = ("no-error=", "error=", "no-", "")


def check_warning_flags(flags: Iterable[str], shown_prefix: str = "-W") -> None:
    for flag in flags:
        prefix, name = _split(flag)
        if flag in ("error", "no-error") or name in (*rule_names(), _WITHOUT_EFFECT) or name in rule_groups():
            continue
        known = (*rule_names(), *rule_groups(), *(() if "=" in prefix else ("error",)))
        hint = did_you_mean(name, known, shown_prefix + prefix) or "; see --list-rules"
        raise UsageError(f"unknown warning option '{shown_prefix}{flag}'{hint}")


@cache
def severities(flags: tuple[str, ...]) -> dict[str, Severity]:
    """The severity of each rule that is enabled.

    As in Clang, `error=RULE` and `no-error=RULE` outrank a plain `error` or `no-error` wherever that stands.
    `no-RULE` also covers the rules that are part of it, and a later group that lacks RULE does not bring them back.
    A rule that was split from RULE is such a part, and the flags that turn RULE up cover it as well.
    """
    enabled = set(rule_groups()["all"])
    all_are_errors = False
    is_error: dict[str, bool] = {}
    muted_with: dict[str, str] = {}
    for flag in flags:
        prefix, name = _split(flag)
        if name == "error":
            all_are_errors = not prefix
        named = (name,) if name in rule_names() else rule_groups().get(name, ())
        parts = [rule.name for rule in all_rules() if rule.part_of == name and prefix.startswith("no-")]
        parts += (rule.name for rule in all_rules() if rule.split_from == name)
        if prefix == "no-":
            muted_with |= dict.fromkeys(parts, name)
        elif prefix != "no-error=":
            muted_with = {part: whole for part, whole in muted_with.items() if part != name and whole not in named}
        for rule in (*named, *parts):
            if prefix in ("", "error=") and rule not in muted_with:
                enabled.add(rule)
            if "=" in prefix:
                is_error[rule] = prefix == "error="
            if prefix == "no-":
                enabled.discard(rule)
                if is_error.get(rule):
                    del is_error[rule]
    return {rule: "error" if is_error.get(rule, all_are_errors) else "warning" for rule in enabled}


def _split(flag: str) -> tuple[str, str]:
    prefix = next(prefix for prefix in _PREFIXES if flag.startswith(prefix))
    return prefix, flag.removeprefix(prefix)
