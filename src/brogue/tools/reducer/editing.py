"""Takes operands, results and arguments out of ops of any kind. What cannot be done is an `Error`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TypeVar

from brogue.declare import DialectType
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import ArrayAttr, TypeAttr
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Region, Value
from brogue.ir.fields import assign_operands, operand_span
from brogue.ir.spec import OPTIONAL, VARIADIC
from brogue.ir.types import FunctionType
from brogue.tools.reducer.substitutes import Substitutes

T = TypeVar("T")


def without(items: Sequence[T], indices: Collection[int], first: int = 0) -> list[T]:
    return [item for index, item in enumerate(items, first) if index not in indices]


def drop_operands(op: Operation, indices: Collection[int]) -> None:
    if not op.spec.registered:
        op.set_operands(without(op.operands, indices))
        return
    for field in op.spec.operands[::-1]:
        start, end = operand_span(op, field)
        kept = without(op.operands[start:end], indices, start)
        if len(kept) < end - start:
            if field.arity not in (OPTIONAL, VARIADIC) or field.segments:
                raise op.error("needs this operand")
            assign_operands(op, field, kept if field.arity == VARIADIC else None)


def drop_values(values: Sequence[Value], substitutes: Substitutes) -> None:
    """Remove block arguments, and results of at most one op, which is made anew."""
    substitutes.retire(values)
    results = [value for value in values if value.op is not None]
    for value in values:
        if value.op is None and value.parent_block is not None:
            value.parent_block.erase_arguments([value])
    old = results[0].op if results else None
    if old is not None and old.parent_block is not None:
        kept = [result for result in old.results if result not in results]
        new = create_op(
            old.spec,
            old.operands,
            [result.type for result in kept],
            {**old.attributes, **old.properties},
            [Region(region.blocks) for region in old.regions],
            old.successors,
            old.location,
        )
        old.parent_block.insert(new, old)
        for result, replacement in zip(kept, new.results, strict=True):
            result.replace_uses_with(replacement)
        old.erase()


def drop_attributes_at(op: Operation, name: str, index: int) -> None:
    """Those of one argument or result, from `arg_attrs` or `res_attrs`."""
    listed = op.get_attribute(name)
    if isinstance(listed, ArrayAttr):
        op.set_attribute(name, ArrayAttr(without(listed.elements, [index])) if len(listed) > 1 else None)


def drop_from_signature(function: FunctionLike, inputs: Collection[int], outputs: Collection[int]) -> None:
    held = function.get_attribute("function_type")
    old = held.value if isinstance(held, TypeAttr) else None
    if isinstance(old, FunctionType):
        new = TypeAttr(FunctionType(without(old.inputs, inputs), without(old.results, outputs)))
    elif isinstance(old, DialectType) and "inputs" in old.SPEC.parameters and not outputs:
        parameters = {name: getattr(old, name) for name in old.SPEC.parameters}
        new = TypeAttr(type(old)(**parameters | {"inputs": without(function.input_types, inputs)}))
    else:
        raise function.error("has a signature of a kind that cannot be changed")
    function.set_attribute("function_type", new)
