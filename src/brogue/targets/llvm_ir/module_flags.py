"""The named metadata of a module: its flags, and what it tells the linker."""

from __future__ import annotations

from typing import Final

from brogue.dialects import llvm
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.enums import FLAG_BEHAVIOR
from brogue.ir.attributes import ArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr
from brogue.ir.core import Operation
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.targets.llvm_ir.constants import from_attribute
from brogue.targets.llvm_ir.kept import elements
from brogue.targets.llvm_ir.metadata import string
from brogue.targets.llvm_ir.state import ModuleState

_PROFILE_COUNTS: Final = (
    "total_count max_count max_internal_count max_function_count num_counts num_functions is_partial_profile".split()
)


def strings_in(module: Operation, name: str) -> list[str]:
    """Of an attribute of the module that is a string, or an array of them."""
    value = module.get_attribute(name)
    entries: tuple[Attribute, ...] = ()
    if value is not None:
        entries = value.elements if isinstance(value, ArrayAttr) else (value,)
    strings = [entry.value for entry in entries if isinstance(entry, StringAttr)]
    if len(strings) != len(entries):
        raise Error(f"expected '{name}' to hold strings, but got {value}")
    return strings


def _profile_summary(state: ModuleState, summary: llvm.ProfileSummaryAttr) -> str:
    node = state.metadata.tuple
    entries = [node(string("ProfileFormat"), string(summary.format))]
    for field in _PROFILE_COUNTS:
        if getattr(summary, field) is not None:
            entries.append(node(string(field.title().replace("_", "")), f"i64 {getattr(summary, field)}"))
    ratio = summary.partial_profile_ratio
    if ratio is not None:
        entries.append(node(string("PartialProfileRatio"), state.constants.typed(from_attribute(ratio, ratio.type))))
    rows = [
        node(f"i64 {row.cut_off}", f"i64 {row.min_count}", f"i64 {row.num_counts}") for row in summary.detailed_summary
    ]
    return node(*entries, node(string("DetailedSummary"), node(*rows)))


def _function(state: ModuleState, name: SymbolRefAttr | None) -> str:
    return "null" if name is None or name.root not in state.symbols else f"ptr {state.symbol(name.root)}"


def _flag_value(state: ModuleState, value: Attribute) -> str:
    if isinstance(value, IntegerAttr):
        return f"i32 {value.value}"
    if isinstance(value, StringAttr):
        return string(value.value)
    if isinstance(value, llvm.ProfileSummaryAttr):
        return _profile_summary(state, value)
    edges = [edge for edge in value.children() if isinstance(edge, llvm.CGProfileEntryAttr)]
    node = state.metadata.tuple
    return state.metadata.distinct(
        *[node(_function(state, edge.from_), _function(state, edge.to), f"i64 {edge.count}") for edge in edges]
    )


def write_named_metadata(state: ModuleState, module: Operation, triple: str) -> None:
    metadata = state.metadata
    flags: list[llvm.ModuleFlagAttr] = []
    for op in state.ops:
        if isinstance(op, llvm.LinkerOptions):
            metadata.add_named("llvm.linker.options", metadata.tuple(*map(string, op.options)))
        elif isinstance(op, llvm.ModuleFlags):
            flags += op.flags
    for name in ("llvm.ident", "llvm.commandline", "llvm.dependent_libraries"):
        for text in strings_in(module, name):
            metadata.add_named(name.replace("_", "-"), metadata.tuple(string(text)))
    implied = {"Debug Info Version": 3}
    state.debug.finish()
    if "windows-msvc" in triple:
        implied["CodeView"] = 1
    stated = {flag.key for flag in flags}
    for name, nodes in kept.metadata_of(module).items():
        metadata.add_named(name, *[state.kept.node(node) for node in elements(nodes)])
        if name == "llvm.module.flags":
            stated |= {getattr(key, "value", "") for node in elements(nodes) for key in elements(node)[1:2]}
    flags += [
        llvm.ModuleFlagAttr(behavior="warning", key=key, value=IntegerAttr(number))
        for key, number in implied.items()
        if key not in stated
    ]
    for flag in flags:
        node = metadata.tuple(
            f"i32 {FLAG_BEHAVIOR.cases[flag.behavior]}", string(flag.key), _flag_value(state, flag.value)
        )
        metadata.add_named("llvm.module.flags", node)
