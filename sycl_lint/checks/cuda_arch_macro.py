"""`cuda-arch-macro`."""

import re
from collections.abc import Iterator

from sycl_lint.checks._conditions import Evaluator, conditionals_naming, given_macros, leaves_of, place_of
from sycl_lint.checks._foreign_macros import OTHER_COMPILERS
from sycl_lint.checks._shared_code import SharedCode
from sycl_lint.diagnostics import FixIt, Span
from sycl_lint.program.results import Finding
from sycl_lint.program.scene import Scene
from sycl_lint.source.conditionals import chains_around
from sycl_lint.source.conditions import Branch, Conditional
from sycl_lint.targets.compiler import common_macros, device_macros
from sycl_lint.targets.targets import Target

_MACRO, _RIGHT_MACRO = "__CUDA_ARCH__", "__SYCL_CUDA_ARCH__"
_NAMES_MACRO = re.compile(rb"\b__CUDA_ARCH__\b")
_MEANS_SYCL = re.compile(r"\w*(SYCL|DPCPP|DPCT|NVPTX|__INTEL_LLVM)")
_TESTS_FOR_SYCL = re.compile(rb"#\s*(el)?if.*\b%s" % _MEANS_SYCL.pattern.encode())
_DEFINITION = re.compile(rb"#[ \t]*define[ \t]+(\w+)(?:.*\\\r?\n)*.*")
_REMARK = re.compile(rb"#[ \t]*(?:pragma|error|warning)\b(?:.*\\\r?\n)*.*")


def check(scene: Scene) -> Iterator[Finding]:
    nvidia = [target for target in scene.targets if target.vendor == "nvidia"]
    conditionals = conditionals_naming(scene, _NAMES_MACRO) if nvidia else []
    if not conditionals or scene.program.macros.named(_MACRO) or _MACRO in given_macros(scene):
        return
    shared = SharedCode(scene)
    for conditional in conditionals:
        if _serves_another_compiler(scene, shared, conditional):
            continue
        for target in nvidia:
            for uses in _lost_branches(scene, shared, conditional, target):
                yield Finding(
                    "cuda-arch-macro",
                    uses[0],
                    f"DPC++ never defines '{_MACRO}', so the code that it selects is left out on {{targets}}; "
                    f"test '{_RIGHT_MACRO}'",
                    (target.name,),
                    fixits=tuple(FixIt(span, _RIGHT_MACRO, unsafe=True) for span in uses),
                )


def _serves_another_compiler(scene: Scene, shared: SharedCode, conditional: Conditional) -> bool:
    tested = {leaf.text for branch in conditional.branches for leaf in leaves_of(scene, branch.condition)}
    if any(map(OTHER_COMPILERS.match, conditional.macros() | conditional.enclosing_macros)):
        return True
    text, offset = place_of(scene, conditional.branches[0].span)
    is_ported = any(name.startswith(("__SYCL", "__NVPTX")) for name in tested | conditional.enclosing_macros)
    return not is_ported and (shared.is_shared_file(text) or shared.is_in_cuda_function(text, offset))


def _lost_branches(scene: Scene, shared: SharedCode, conditional: Conditional, target: Target) -> Iterator[list[Span]]:
    """For each branch that the target would take if the macro were defined, the uses that decide it."""
    macros = dict((*common_macros(), *device_macros(), *target.macros, ("__clang__", "1")))
    start = conditional.branches[0].span
    as_it_is = Evaluator(scene, macros, start)
    as_meant = Evaluator(scene, macros | {_MACRO: macros.get(_RIGHT_MACRO, "")}, start)
    if _has_branch_for_sycl(scene, conditional, as_it_is):
        return
    uses: list[Span] = []
    for position, branch in enumerate(conditional.branches):
        uses = _uses_in(scene, branch) or uses
        is_lost = as_it_is.takes(conditional, position) is False and as_meant.takes(conditional, position) is not False
        if uses and is_lost and _is_missed(scene, conditional, branch) and not shared.is_cuda(branch.code):
            yield uses


def _is_missed(scene: Scene, conditional: Conditional, branch: Branch) -> bool:
    """It holds more than a compiler's pragmas and complaints, and macros that another chain defines for SYCL."""

    def has_twin(name: str) -> bool:
        text, start = place_of(scene, conditional.branches[0].span)
        own = chains_around(text, start)
        return any(
            _TESTS_FOR_SYCL.match(b"#if " + chain.conditions(twin.text))
            for twin in scene.program.macros.named(name)
            for chain in chains_around(twin.text, twin.name_start)[:1]
            if chain not in own
        )

    rest = _DEFINITION.sub(lambda found: b"" if has_twin(found[1].decode()) else found[0], branch.code)
    return bool(_REMARK.sub(b"", rest).strip())


def _uses_in(scene: Scene, branch: Branch) -> list[Span]:
    return [leaf.span for leaf in leaves_of(scene, branch.condition) if leaf.text == _MACRO and leaf.span]


def _has_branch_for_sycl(scene: Scene, conditional: Conditional, evaluator: Evaluator) -> bool:
    """The author has thought of what SYCL gets in its place, so the macro is there for CUDA."""
    for position, branch in enumerate(conditional.branches):
        names = {leaf.text for leaf in leaves_of(scene, branch.condition)}
        for_sycl = [name for name in names if _MEANS_SYCL.match(name)]
        is_open = evaluator.takes(conditional, position) is not False
        # Whether the build defines a macro of its own, such as USE_SYCL, may be unknown to this run.
        if _MACRO not in names and any(is_open or name == _RIGHT_MACRO or name[0] != "_" for name in for_sycl):
            return True
        if not branch.condition and is_open and _TESTS_FOR_SYCL.search(branch.code):
            return True
    return False
