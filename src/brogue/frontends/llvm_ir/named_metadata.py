"""The metadata of a module as a whole: its flags, its producer, and what it tells the linker."""

from __future__ import annotations

from typing import Any, Final

from brogue.dialects.builtin import Module
from brogue.dialects.llvm import attributes, enums
from brogue.dialects.llvm.module_ops import LinkerOptions, ModuleFlags
from brogue.frontends.llvm_ir.constants import number_attr, symbol_name
from brogue.frontends.llvm_ir.metadata import MetadataBuilder, Misshapen, integer, items
from brogue.frontends.llvm_ir.report import Report
from brogue.frontends.llvm_ir.syntax import Node, Operand
from brogue.ir.attributes import ArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr
from brogue.ir.term import Attribute
from brogue.ir.types import I32
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed

_TOTALS: Final = {
    "TotalCount": "total_count",
    "MaxCount": "max_count",
    "MaxInternalCount": "max_internal_count",
    "MaxFunctionCount": "max_function_count",
    "NumCounts": "num_counts",
    "NumFunctions": "num_functions",
    "IsPartialProfile": "is_partial_profile",
}


def add_named_metadata(module: Module, named: dict[str, Node], metadata: MetadataBuilder, report: Report) -> None:
    rest: list[tuple[str, Node]] = []
    for name, node in sorted(named.items(), key=lambda entry: entry[0] == "llvm.module.flags"):  # flags come last
        try:
            if name == "llvm.module.flags":
                flags = {each: _flag(each, report) for each in node.items}
                module.body.entry.append(ModuleFlags([flag for flag in flags.values() if flag is not None]))
                others = [each for each, flag in flags.items() if flag is None]
                rest += [(name, Node(node.at, items=others))] if others else []
            elif name == "llvm.linker.options":
                for options in [_strings(each) for each in node.items]:
                    module.body.entry.append(LinkerOptions(options))
            elif name == "llvm.dependent-libraries":
                libraries = [StringAttr(text) for each in node.items for text in _strings(each)]
                module.set_attribute("llvm.dependent_libraries", ArrayAttr(libraries))
            elif name in ("llvm.ident", "llvm.commandline"):
                texts = {text for each in node.items for text in _strings(each)}
                if len(texts) != 1:
                    raise Misshapen
                module.set_attribute(name, StringAttr(texts.pop()))
            elif name != "llvm.dbg.cu":  # the units are seen to with the rest of the debug information
                raise Misshapen
        except Misshapen:
            rest.append((name, node))
    if rest:  # each is a list of nodes, and no node itself
        lists = [(name, ArrayAttr([metadata.kept.of(each) for each in node.items])) for name, node in rest]
        metadata.keep_or_drop(module, lists, "named metadata", rest[0][1].at)


def _strings(node: Node) -> list[str]:
    if not all(isinstance(item, str) for item in items(node)):
        raise Misshapen
    return node.items


def _flag(node: Node, report: Report) -> attributes.ModuleFlagAttr | None:
    match node.items:
        case [behavior, str(key), value]:
            try:
                return attributes.ModuleFlagAttr(
                    enums.FLAG_BEHAVIOR.to_text(integer(behavior)), key, _value(key, value)
                )
            except (Misshapen, Error):
                return None
    raise report.error("a module flag has a behavior, a name and a value", node.at)


def _value(key: str, value: Any) -> Attribute:
    if key == "CG Profile":
        return ArrayAttr([_call_count(entry) for entry in items(value)])
    if key == "ProfileSummary":
        return _summary(value)
    if isinstance(value, str):
        return StringAttr(value)
    if getattr(value, "type", None) is not I32:
        raise Misshapen
    return IntegerAttr(to_signed(integer(value), 32), I32)


def _call_count(entry: Any) -> Attribute:
    match items(entry):
        case [caller, callee, count]:
            ends = [
                SymbolRefAttr(symbol_name(end.value)) if isinstance(end, Operand) and end.kind == "global" else None
                for end in (caller, callee)
            ]
            return attributes.CGProfileEntryAttr(from_=ends[0], to=ends[1], count=integer(count))
    raise Misshapen


def _summary(node: Any) -> Attribute:
    fields: dict[str, Any] = {}
    for entry in items(node):
        match items(entry):
            case ["ProfileFormat", str(format)]:
                fields["format"] = format
            case ["PartialProfileRatio", Operand(kind="number") as ratio]:
                fields["partial_profile_ratio"] = number_attr(ratio)
            case ["DetailedSummary", rows]:
                detailed = attributes.ProfileSummaryDetailedAttr
                fields["detailed_summary"] = [detailed(*map(integer, items(row))) for row in items(rows)]
            case [str(name), count] if name in _TOTALS:
                fields[_TOTALS[name]] = integer(count)
            case _:
                raise Misshapen
    return attributes.ProfileSummaryAttr(**fields)
