"""Decorations and execution modes, from attributes and from the metadata that the importer kept."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.decorations import Decoration
from brogue.conversions.llvm_to_spirv.types import is_integer, lanes, width
from brogue.dialects import llvm
from brogue.dialects.spirv import enums, grammar
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr, SymbolRefAttr
from brogue.ir.core import Operation
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error

_PARAMETER_ATTRIBUTES: Final = {"zeroext": 0, "signext": 1, "byval": 2, "sret": 3, "noalias": 4, "readonly": 6}


def _plain(attribute: Attribute) -> Any:
    if isinstance(attribute, ArrayAttr):
        return [_plain(each) for each in attribute.elements]
    if isinstance(attribute, IntegerAttr | StringAttr):
        return attribute.value
    return attribute.root if isinstance(attribute, SymbolRefAttr) else None


def node(op: Operation, name: str) -> Any:
    """The metadata of this name as lists, numbers and strings; None if there is none."""
    kept = op.get_attribute("llvm.metadata")
    found = kept.get(name) if isinstance(kept, DictionaryAttr) else None
    return None if found is None else _plain(found)


def arguments(call: llvm.CallIntrinsic) -> list[Any]:
    """The metadata that is passed to an intrinsic. Stored files may have it on the operands."""
    given = call.get_attribute("llvm.metadata_arguments")
    if isinstance(given, ArrayAttr):
        return [_plain(each) for each in given]
    return [node(each.op, "value") for each in call.args if each.op is not None]


def _case(kind: Any, row: Any) -> tuple[str, list[Any]]:
    """The name and the operands in `[number, operands...]`."""
    entries = grammar.enumerants(kind.KIND).by_number
    if not isinstance(row, list) or not row or not all(isinstance(each, int | str) for each in row):
        raise Error(f"the metadata for a {kind.KIND} must be a node of numbers and strings")
    if row[0] not in entries:
        raise Error(f"there is no {kind.KIND} with the number {row[0]}")
    entry = entries[row[0]]
    if any(each.kind.startswith("Id") for each in entry.operands):
        raise Error(f"the {kind.KIND} '{entry.name}' is not supported")
    return kind(row[0]).value, row[1:]


def _decorations(rows: Any) -> list[Decoration]:
    cases = [_case(enums.DecorationAttr, row) for row in rows or ()]
    return [(name, *operands) for name, operands in cases if name not in ("LinkageAttributes", "BuiltIn")]


def decorations_of(op: Operation) -> list[Decoration]:
    return _decorations(node(op, "spirv.Decorations"))


def parameter_decorations(function: llvm.Func, index: int) -> list[Decoration]:
    attributes = function.arg_attrs[index].entries if function.arg_attrs else {}
    found: list[Decoration] = [
        ("FuncParamAttr", number) for name, number in _PARAMETER_ATTRIBUTES.items() if f"llvm.{name}" in attributes
    ]
    alignment = attributes.get("llvm.align")
    if isinstance(alignment, IntegerAttr):
        found.append(("Alignment", alignment.value))
    qualifiers = (node(function, "kernel_arg_type_qual") or [])[index : index + 1]
    is_pointer = isinstance(function.function_type.inputs[index], llvm.PointerType)
    if is_pointer and "volatile" in str(qualifiers):
        found.append(("Volatile",))
    for rows in (node(function, "spirv.ParameterDecorations") or [])[index : index + 1]:
        found += [each for each in _decorations(rows) if each[0] != "Alignment" or alignment is None]
    return found


def execution_modes(module: Operation, kernel: llvm.Func) -> dict[tuple[str, int], list[int]]:
    """The operands of each mode. Its key has the name, and the width of float for a mode that each width has."""
    return {(name, values[0] if _is_by_width(name) else 0): values for name, values in _modes(module, kernel)}


def _is_by_width(name: str) -> bool:
    return name.startswith(("Denorm", "RoundingMode", "SignedZero", "FloatingPointMode"))


def _modes(module: Operation, kernel: llvm.Func) -> Iterator[tuple[str, list[int]]]:
    if node(module, "opencl.enable.FP_CONTRACT") is None:
        yield "ContractionOff", []
    for name, sizes in (("LocalSize", kernel.reqd_work_group_size), ("LocalSizeHint", kernel.work_group_size_hint)):
        if sizes is not None:
            yield name, [*sizes, 1, 1][:3]
    if kernel.intel_reqd_sub_group_size is not None:
        yield "SubgroupSize", [kernel.intel_reqd_sub_group_size]
    if kernel.vec_type_hint is not None:
        type = kernel.vec_type_hint.hint.value
        code = width(type).bit_length() - (4 if is_integer(type) else 1)
        yield "VecTypeHint", [max(code, 0) | (lanes(type) << 16 if lanes(type) > 1 else 0)]
    for row in node(module, "spirv.ExecutionMode") or ():
        if isinstance(row, list) and row[:1] == [kernel.sym_name]:
            name, values = _case(enums.ExecutionModeAttr, row[1:])
            if not all(isinstance(each, int) for each in values) or (_is_by_width(name) and not values):
                raise Error(f"the execution mode '{name}' takes numbers")
            yield name, values
