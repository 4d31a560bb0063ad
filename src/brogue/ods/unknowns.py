"""What passes ask of a loaded op, where only its C++ has the answer.

A .td file can list a trait and then overrule it in C++, and it never shows a dialect's interfaces. Each function here
takes one question. Unless a hook answers it, the op gets the answer with which passes change nothing, and a line in
the report.
"""

from __future__ import annotations

from brogue.interfaces.branches import BranchLike
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.inlining import INLINING_UNKNOWN
from brogue.interfaces.loops import LoopLike
from brogue.interfaces.regions import RegionBranchLike, RegionTerminatorLike
from brogue.interfaces.slots import SlotAccess, SlotBystander, SlotOwner
from brogue.ir.traits import HOLDS_CONSTANTS, VALUE_FROM_FOLD
from brogue.ods.coverage import BEHAVIOUR, INTERFACE
from brogue.ods.op_parts import OpParts

# The interfaces that passes use, with the class that stands for each and what is not known without it.
_INTERFACES: dict[str, tuple[type, str]] = {
    "BranchOpInterface": (BranchLike, "what it passes to its successors"),
    "CallOpInterface": (CallLike, "what it calls"),
    "FunctionOpInterface": (FunctionLike, "its signature"),
    "LoopLikeOpInterface": (LoopLike, "what may be moved out of it"),
    "PromotableAllocationOpInterface": (SlotOwner, "which of its memory can become values"),
    "PromotableMemOpInterface": (SlotAccess, "how it accesses memory that could become values"),
    "PromotableOpInterface": (SlotBystander, "whether it can do without memory that becomes values"),
    "RegionBranchOpInterface": (RegionBranchLike, "how control moves among its regions"),
}


def _drop_traits(parts: OpParts, *names: str) -> None:
    parts.traits = [trait for trait in parts.traits if trait.name not in names]


def effects_are_unknown(parts: OpParts) -> bool:
    """Whether C++ may give the op effects beyond those that its traits and fields list."""
    listed = [trait.get("parameters", []) for trait in parts.entry.get("traits", ()) if trait["kind"] == "effects"]
    listed += [field["effects"] for field in parts.entry["fields"] if "effects" in field]
    interface = parts.trait("MemoryEffectOpInterface")
    if parts.overrides("getEffects") or any("unknown" in kinds for kinds in listed):
        return True
    if interface is not None:
        return "methods" in interface or not listed
    dialect = parts.environment.entry("dialects", parts.entry["dialect"])
    return not listed and "interface_fallback" in dialect.get("in_cpp", ())


def _effects(parts: OpParts) -> None:
    if effects_are_unknown(parts) and not parts.has_hook("effects"):
        _drop_traits(parts, "MemoryEffects", "HasRecursiveMemoryEffects")
        parts.coverage.add(BEHAVIOUR, "its effects are stated in C++, so it may have any", "effects")


def _speculation(parts: OpParts) -> None:
    interface = parts.trait("ConditionallySpeculatable")
    if interface is None or parts.has_hook("is_speculatable"):
        return
    is_stated = parts.trait("AlwaysSpeculatableImplTrait") or parts.trait("RecursivelySpeculatableImplTrait")
    if not is_stated or "methods" in interface or parts.overrides("getSpeculatability"):
        _drop_traits(parts, "AlwaysSpeculatable", "RecursivelySpeculatable")
        parts.coverage.add(BEHAVIOUR, "C++ says when it is speculatable, so it is never hoisted", "is_speculatable")


def _constant(parts: OpParts) -> None:
    if parts.trait("ConstantLike"):
        parts.traits.append(VALUE_FROM_FOLD)
        if not parts.has_hook("fold"):
            parts.coverage.add(BEHAVIOUR, "it is a constant whose value only its C++ folder knows", "fold")


def _return(parts: OpParts) -> None:
    is_overruled = parts.overrides("getMutableSuccessorOperands", "getSuccessorRegions")
    if parts.trait("RegionBranchTerminatorOpInterface") and not parts.hooks_derive_from(RegionTerminatorLike):
        if is_overruled or not parts.trait("ReturnLike"):
            _drop_traits(parts, "ReturnLike")
            parts.coverage.add(INTERFACE, "where it passes its operands is written in C++", "RegionTerminatorLike")


def _interfaces(parts: OpParts) -> None:
    for name, (interface, what) in _INTERFACES.items():
        is_known = parts.hooks_derive_from(interface) or any(issubclass(each, interface) for each in parts.interfaces)
        if parts.trait(name) and not is_known:
            parts.coverage.add(INTERFACE, f"{what} is written in C++", interface.__name__)


def _dialect_interfaces(parts: OpParts) -> None:
    """The report tells of these once, for the dialect."""
    parts.traits.append(INLINING_UNKNOWN)
    has_regions = any(field["kind"] == "regions" for field in parts.entry["fields"])
    if has_regions and all(getattr(hook.value, "holds_constants", True) for hook in parts.hooks):
        parts.traits.append(HOLDS_CONSTANTS)


def assume_the_worst(parts: OpParts) -> None:
    """Call this once the op has all its traits."""
    for settle in (_effects, _speculation, _constant, _return, _interfaces, _dialect_interfaces):
        settle(parts)
