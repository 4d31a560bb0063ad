"""The conversion rule for ops that work alike on any type: functions, calls, returns, branches and loops."""

from __future__ import annotations

from brogue.ir.attributes import EMPTY_DICTIONARY, ArrayAttr, TypeAttr
from brogue.ir.core import (
    Operation,
    Region,
    new_op,
    set_attributes,
    set_operands,
    set_regions,
    set_results,
    set_successors,
)
from brogue.ir.elements import DenseArrayAttr, i32_array
from brogue.ir.fields import operand_span
from brogue.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS
from brogue.ir.term import Attribute, Type
from brogue.ir.types import FunctionType
from brogue.rewrite.converting import ConversionRewriter, Operands
from brogue.rewrite.legality import TypeConverter


def retype(op: Operation, operands: Operands, rewriter: ConversionRewriter) -> Operation | None:
    """Remake the op with converted operands, results, block arguments and `function_type`."""
    types = rewriter.types
    if types.is_legal(op):
        return None
    copy = new_op(op._spec, op._where, op._offset)
    copy._properties = op._properties
    set_attributes(copy, op._parts.attributes)
    set_results(copy, types.convert_all(op.result_types))
    inputs, outputs = [len(group) for group in operands.groups], _counts(tuple(op.result_types), types)
    _resize(copy, OPERAND_SEGMENTS, inputs)
    _resize(copy, RESULT_SEGMENTS, outputs)
    for field in op._spec.operands:
        if field.segments:
            _resize(copy, field.segments, inputs[operand_span(op, field)[0] :])
    held = op.get_attribute("function_type")
    if isinstance(held, TypeAttr) and isinstance(held.value, FunctionType):
        old = held.value
        signature = FunctionType(types.convert_all(old.inputs), types.convert_all(old.results))
        copy.set_attribute("function_type", TypeAttr(signature))
        inputs, outputs = _counts(old.inputs, types), _counts(old.results, types)
    _repeat(copy, "arg_attrs", inputs)
    _repeat(copy, "res_attrs", outputs)
    set_operands(copy, operands.flat)
    set_successors(copy, op._parts.successors)
    for region in op._parts.regions:
        rewriter.convert_region(region)
    set_regions(copy, [Region(region.blocks) for region in op._parts.regions])
    return copy


def _counts(given: tuple[Type, ...], types: TypeConverter) -> list[int]:
    return [len(types.convert_all([type])) for type in given]


def _resize(op: Operation, name: str, counts: list[int]) -> None:
    sizes = op.get_attribute(name)
    if isinstance(sizes, DenseArrayAttr):
        resized = []
        start = 0
        for size in sizes.values:
            resized.append(sum(counts[start : start + size]))
            start += size
        op.set_attribute(name, i32_array(resized))


def _repeat(op: Operation, name: str, counts: list[int]) -> None:
    """Each part of an argument or result keeps the attributes of the whole."""
    listed = op.get_attribute(name)
    if isinstance(listed, ArrayAttr) and len(listed) == len(counts):
        repeated: list[Attribute] = []
        for index, entry in enumerate(listed.elements):
            repeated += [entry] * counts[index]
        op.set_attribute(name, ArrayAttr(repeated) if any(each is not EMPTY_DICTIONARY for each in repeated) else None)
