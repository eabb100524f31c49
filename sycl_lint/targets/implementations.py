"""What differs between SYCL implementations, and each target as one of them builds for it."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from sycl_lint.errors import UsageError
from sycl_lint.targets.catalogue import Target
from sycl_lint.targets.loading import Table, load_table, split_macro
from sycl_lint.wording import did_you_mean

DEFAULT = "dpcpp"
Macros = tuple[tuple[str, str], ...]
_DPCPP_MACRO = "__SYCL_"
_DPCPP_CUDA_ARCH, _CUDA_ARCH = "__SYCL_CUDA_ARCH__", "__CUDA_ARCH__"


class Implementation(NamedTuple):
    name: str
    title: str
    honours_required_size: bool
    uses_libclc_barriers: bool
    """`Target.sub_group_barrier_is_work_groups` holds only if it does."""
    waits_as_queue_ends: bool
    waits_as_any_buffer_ends: bool
    """Also one that has no memory of the host's."""
    checks_local_accessors: bool
    """It throws for one in a kernel with no work-groups, and aborts if the host asks for its pointer."""
    instant_submission_macro: str | None
    """Without it, a worker thread submits the commands. None if the caller always does."""
    compilers: tuple[str, ...]
    flag_prefixes: tuple[str, ...]
    header: str | None
    """Of the model, to be read before the user's file."""
    pass_words: tuple[str, ...]
    stated_aspects: dict[str, bool]
    table: Table

    def flow_for(self, target: Target, named_flows: Sequence[str]) -> str:
        own: str = self.table["flow_by_vendor"][target.vendor]
        return "generic" if "generic" in named_flows and own not in (*named_flows, "omp") else own

    def compiles_at_run_time(self, target: Target, named_flows: Sequence[str]) -> bool:
        """The compiler then knows no GPU, and has no vendor's macros or builtins."""
        flow = self.table["flows"][self.flow_for(target, named_flows)] if self.name != DEFAULT else {}
        return bool(flow.get("compiles_at_run_time"))

    def build_macros(self, targets: Sequence[Target], named_flows: Sequence[str]) -> Macros:
        """Those of every pass. The host is always among the flows."""
        flows = (*named_flows, *(self.flow_for(target, named_flows) for target in targets))
        of_flows = (macro for flow in ("omp", *flows) for macro in self.table["flows"][flow]["macros"])
        return tuple(map(split_macro, dict.fromkeys((*self.table["macros"], *of_flows))))

    def adapt(self, target: Target, named_flows: Sequence[str]) -> Target:
        """Its macros are all those of its device pass, and none if its flow has no such pass."""
        if self.name == DEFAULT:
            return target
        own = self.table["flows"][self.flow_for(target, named_flows)].get("device_macros", ())
        knows_gpu = own and not self.compiles_at_run_time(target, named_flows)
        renamed = ((_CUDA_ARCH if name == _DPCPP_CUDA_ARCH else name, value) for name, value in target.macros)
        clangs = (macro for macro in renamed if knows_gpu and not macro[0].startswith(_DPCPP_MACRO))
        macros = (*map(split_macro, own), *clangs)
        unknown: dict[str, Any] = dict.fromkeys(self.table["unknown"])
        return target._replace(implementation=self.name, macros=macros, **unknown)


def implementation_names() -> tuple[str, ...]:
    return tuple(load_table("implementations"))


@cache
def load_implementation(name: str | None) -> Implementation:
    names = implementation_names()
    if name is not None and name not in names:
        hint = did_you_mean(name, names) or f"; write {' or '.join(names)}"
        raise UsageError(f"unknown implementation '{name}'{hint}")
    table = load_table("implementations")[name or DEFAULT]
    return Implementation(
        name=name or DEFAULT,
        title=table["title"],
        honours_required_size=table["honours_required_size"],
        uses_libclc_barriers=table["uses_libclc_barriers"],
        waits_as_queue_ends=table["waits_as_queue_ends"],
        waits_as_any_buffer_ends=table.get("waits_as_any_buffer_ends", True),
        checks_local_accessors=table["checks_local_accessors"],
        instant_submission_macro=table.get("instant_submission_macro"),
        compilers=tuple(table.get("compilers", ())),
        flag_prefixes=tuple(table.get("flag_prefixes", ())),
        header=table.get("header"),
        pass_words=tuple(table.get("pass_words", ())),
        stated_aspects=table.get("stated_aspects", {}),
        table=table,
    )
