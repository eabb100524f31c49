"""Reads the comments in which a C++ file says what the linter must report on it.

// targets: a,b          passed as --targets
// flags: -Wx -DY        passed as they are
// expect: rule @a,b     this line gets that rule, for exactly those targets (any, if none is named)
// expect+1: rule        the same for the next line
// quiet: understood     a guard is known to keep some target from this line's kernel, and none is in doubt
// quiet: unknown        a possible fault on this line is not reported, since a guard on the way is not understood
// gap: kind,kind        the analysis of a kernel has gaps of these kinds on this line
// gap+1: kind           the same for the next line
// gaps: kind,kind       at the start of a line: it has gaps of these kinds, anywhere in the file or its headers

A diagnostic is on a line if it or one of its notes points there. Any other diagnostic is a false alarm,
and any other line that is quiet for an unknown guard has lost precision. So has any other gap.
"""

import re
import shlex
from pathlib import Path
from typing import Any

_EXPECTATION = re.compile(r"// expect(?:\+(\d+))?: ([a-z-]+)(?: @(\S+))?")
_QUIET = re.compile(r"// quiet: (understood|unknown)")
_KINDS = r"([a-z-]+(?:, ?[a-z-]+)*)"
_GAP = re.compile(rf"// gap(?:\+(\d+))?: {_KINDS}")
_GAPS = re.compile(rf"(?m)^// gaps: {_KINDS}")


def arguments_in(text: str) -> list[str]:
    settings = dict(re.findall(r"(?m)^// (targets|flags): (.*)", text))
    return [f"--targets={settings['targets']}", "--kernels", *shlex.split(settings.get("flags", ""))]


def expectations_in(text: str) -> dict[tuple[int, str], set[str]]:
    return {
        (number + int(below or 0), rule): set(targets.split(",")) - {""}
        for number, line in enumerate(text.splitlines(), 1)
        for below, rule, targets in _EXPECTATION.findall(line)
    }


def mismatches(path: Path, diagnostics: list[Any]) -> list[str]:
    expected = expectations_in(path.read_text())
    reported: dict[tuple[int, str], set[str]] = {}
    for each in diagnostics:
        places = [each, *each["notes"]]
        keys = [(p["line"], each["rule"]) for p in places if p["path"] and Path(p["path"]).resolve() == path.resolve()]
        key = next((key for key in keys if key in expected), (each["line"] or 0, each["rule"]))
        reported.setdefault(key, set()).update(each["targets"])
    return [
        f"line {key[0]}: {key[1]}: expected {_shown(expected.get(key))}, got {_shown(reported.get(key))}"
        for key in sorted({*expected, *reported})
        if key not in expected or key not in reported or expected[key] not in (set(), reported[key])
    ]


def reasons_for_silence(path: Path, report: Any) -> dict[int, str]:
    def lines(items: list[Any]) -> set[int]:
        return {each["line"] for each in items if Path(each["path"]).resolve() == path.resolve()}

    kept_out = [k for k in report["kernels"] if any(each["status"] == "not reached" for each in k["targets"].values())]
    return dict.fromkeys(lines(kept_out), "understood") | dict.fromkeys(lines(report["doubtful"]), "unknown")


def quiet_mismatches(path: Path, report: Any) -> list[str]:
    found = reasons_for_silence(path, report)
    stated = {n: m[1] for n, line in enumerate(path.read_text().splitlines(), 1) if (m := _QUIET.search(line))}
    return [
        f"line {line}: expected quiet: {stated.get(line, 'understood')}, got {found.get(line, 'no guard')}"
        for line in sorted({*stated, *(line for line, reason in found.items() if reason == "unknown")})
        if stated.get(line) != found.get(line)
    ]


def gap_mismatches(path: Path, report: Any) -> list[str]:
    text = path.read_text()
    anywhere = {kind.strip() for kinds in _GAPS.findall(text) for kind in kinds.split(",")}
    named = {
        (path.resolve(), number + int(below or 0), kind.strip())
        for number, line in enumerate(text.splitlines(), 1)
        for below, kinds in _GAP.findall(line)
        for kind in kinds.split(",")
    }
    gaps = (gap for kernel in report["kernels"] for target in kernel["targets"].values() for gap in target["gaps"])
    found = {(Path(gap["path"]).resolve(), gap["line"], gap["kind"]): gap["message"] for gap in gaps}
    return [
        *(
            f"{file.name}:{line}: gap {kind} is not named: {message}"
            for (file, line, kind), message in sorted(found.items())
            if (file, line, kind) not in named and kind not in anywhere
        ),
        *(f"{file.name}:{line}: gap {kind} is absent" for file, line, kind in sorted(named - found.keys())),
        *(f"{path.name}: no gap is {kind}" for kind in sorted(anywhere - {kind for _, _, kind in found})),
    ]


def _shown(targets: set[str] | None) -> str:
    return "silence" if targets is None else ",".join(sorted(targets)) or "a diagnostic"
