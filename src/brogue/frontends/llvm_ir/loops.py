"""`!llvm.loop` metadata, as a loop annotation."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.dialects.llvm import metadata
from brogue.dialects.llvm.metadata import LoopAnnotationAttr
from brogue.frontends.llvm_ir.debug_info import DebugInfoBuilder
from brogue.frontends.llvm_ir.report import Report
from brogue.frontends.llvm_ir.syntax import Node, Operand
from brogue.ir.attributes import IntegerAttr
from brogue.ir.locations import FusedLoc
from brogue.ir.types import I32
from brogue.support.diagnostics import Error

_GROUPS: Final[dict[str, Any]] = {
    "vectorize": metadata.LoopVectorizeAttr,
    "interleave": metadata.LoopInterleaveAttr,
    "unroll": metadata.LoopUnrollAttr,
    "unroll_and_jam": metadata.LoopUnrollAndJamAttr,
    "licm": metadata.LoopLICMAttr,
    "distribute": metadata.LoopDistributeAttr,
    "pipeline": metadata.LoopPipelineAttr,
    "peeled": metadata.LoopPeeledAttr,
    "unswitch": metadata.LoopUnswitchAttr,
}
_OWN_FIELDS: Final = {
    "disable_nonforced": "disable_nonforced",
    "mustprogress": "must_progress",
    "isvectorized": "is_vectorized",
    "parallel_accesses": "parallel_accesses",
}
_COUNTS: Final = ("count", "width", "initiationinterval")
_DEEPEST_FOLLOWUP: Final = 8


def _field_of(name: str) -> tuple[str, str]:
    """The group, if any, and the field: `llvm.loop.unroll.runtime.disable` is `runtime_disable` of `unroll`."""
    name = name.removeprefix("llvm.loop.").removeprefix("llvm.").replace("licm_versioning.", "licm.versioning.")
    group, _, rest = name.partition(".")
    return ("", _OWN_FIELDS[name]) if name in _OWN_FIELDS else (group, rest.replace(".", "_"))


class LoopBuilder:
    def __init__(self, debug: DebugInfoBuilder, report: Report, access_groups: Callable[[Node], list[Any]]) -> None:
        self._debug = debug
        self._report = report
        self._access_groups = access_groups

    def annotation(self, hints: list[Any], depth: int = 0) -> LoopAnnotationAttr | None:
        groups: dict[str, dict[str, Any]] = {"": {}}
        own = groups[""]
        for hint in hints:
            match hint:
                case Node(kind="DILocation"):
                    location = self._debug.location(hint)
                    if isinstance(location, FusedLoc):
                        own["end_loc" if "start_loc" in own else "start_loc"] = location
                case Node(items=[str(name), *arguments]):
                    group, field = _field_of(name)
                    value = self._value(field, arguments, depth)
                    if field == "enable" and value is not None:
                        field, value = "disable", not value
                    if value is not None and (not group or field in _fields_of(group)):
                        groups.setdefault(group, {})[field] = value
                    else:
                        self._report.drop("hints on loops", name, hint.at)
        own |= {group: _GROUPS[group](**fields) for group, fields in groups.items() if group}
        return LoopAnnotationAttr(**own) if own or depth else None

    def _value(self, field: str, arguments: list[Any], depth: int) -> Any:
        if field == "parallel_accesses":
            return [group for node in arguments for group in self._access_groups(node)]
        if field.startswith("followup"):
            if depth > _DEEPEST_FOLLOWUP:
                raise Error("the followups of a loop nest too deeply")
            match arguments:  # the id of another loop, or its hints
                case [Node(items=[first, *hints]) as loop] if first is loop:
                    arguments = hints
            return self.annotation(arguments, depth + 1)
        match arguments:
            case [Operand(kind="number", value=number)]:
                return IntegerAttr(number, I32) if field in _COUNTS else bool(number)
            case [] if field not in _COUNTS:
                return True
        return None


def _fields_of(group: str) -> Any:
    return _GROUPS[group].SPEC.parameters if group in _GROUPS else ()
