"""`!llvm.loop` metadata, as a loop annotation and the hints that it cannot hold."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.dialects.llvm import metadata
from brogue.dialects.llvm.metadata import LoopAnnotationAttr
from brogue.frontends.llvm_ir.debug_info import DebugInfoBuilder
from brogue.frontends.llvm_ir.syntax import Node, Operand
from brogue.ir.attributes import IntegerAttr
from brogue.ir.locations import CallSiteLoc, FusedLoc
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
_WRITTEN_WITH_VALUE: Final = ("runtime_disable", "is_vectorized")
_DEEPEST_FOLLOWUP: Final = 8


def _field_of(name: str) -> tuple[str, str]:
    """The group, if any, and the field: `llvm.loop.unroll.runtime.disable` is `runtime_disable` of `unroll`."""
    name = name.removeprefix("llvm.loop.").removeprefix("llvm.").replace("licm_versioning.", "licm.versioning.")
    group, _, rest = name.partition(".")
    return ("", _OWN_FIELDS[name]) if name in _OWN_FIELDS else (group, rest.replace(".", "_"))


class LoopBuilder:
    def __init__(self, debug: DebugInfoBuilder, access_groups: Callable[[Node], list[Any]]) -> None:
        self._debug = debug
        self._access_groups = access_groups

    def annotation(self, hints: list[Any], rest: list[Any], depth: int = 0) -> LoopAnnotationAttr | None:
        """Adds to `rest` the hints that would not be written back as they are."""
        groups: dict[str, dict[str, Any]] = {"": {}}
        own = groups[""]
        for hint in hints:
            match hint:
                case Node(kind="DILocation"):
                    location = outermost = self._debug.location(hint)
                    while isinstance(outermost, CallSiteLoc):
                        outermost = outermost.caller
                    if isinstance(outermost, FusedLoc):
                        fused = location if location is outermost else FusedLoc([location], outermost.metadata)
                        own["end_loc" if "start_loc" in own else "start_loc"] = fused
                case Node(items=[str(name), *arguments]):
                    group, field = _field_of(name)
                    value = self._value(field, arguments, depth)
                    if field == "enable" and value is not None:
                        field, value = "disable", not value
                    fits = value is not None and (
                        field in _fields_of(group) if group else field in _OWN_FIELDS.values()
                    )
                    if fits:
                        groups.setdefault(group, {})[field] = value
                    if not fits or field.startswith("followup") or (field in _WRITTEN_WITH_VALUE and not arguments):
                        rest.append(hint)
                case _:
                    rest.append(hint)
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
            return self.annotation(arguments, [], depth + 1)
        match arguments:
            case [Operand(kind="number", value=number)]:
                return IntegerAttr(number, I32) if field in _COUNTS else bool(number)
            case [] if field not in _COUNTS:
                return True
        return None


def _fields_of(group: str) -> Any:
    return _GROUPS[group].SPEC.parameters if group in _GROUPS else ()
