"""Turns ops on numbers into nodes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from brogue.codegen.indices import bounds, divide, known, number, shifted, total
from brogue.codegen.nodes import APPLY, NUMBER, Node, apply, node
from brogue.codegen.planning.tensors import plain_type
from brogue.ir.affine_expr import ADD, CEILDIV, CONSTANT, DIM, MOD, MUL, AffineExpr
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I64, INDEX, bit_width

Read = Callable[[Value, Sequence[Node]], Node]
"""Gives an element of a tensor from outside, or a number if there are no indices."""


def number_node(given: Attribute, type: Type) -> Node:
    if not isinstance(given, IntegerAttr):
        return node(NUMBER, type, given)
    return number(given.signed) if type is I64 else node(NUMBER, type, IntegerAttr(given.value, type))


def index_of(expr: AffineExpr, counters: Sequence[Node]) -> Node:
    if expr.kind == DIM:
        return counters[expr.value]
    if expr.kind == CONSTANT:
        return number(expr.value)
    left = index_of(expr.lhs, counters)
    if expr.kind == ADD:
        return total([(left, 1), (index_of(expr.rhs, counters), 1)])
    if expr.kind == MUL:
        return total([(left, expr.rhs.value)])
    if expr.kind == CEILDIV:
        left = shifted(left, expr.rhs.value - 1)
    return divide(left, expr.rhs.value)[expr.kind == MOD]


def run_block(block: Block, arguments: Sequence[Node | None], counters: Sequence[Node], read: Read) -> list[Node]:
    """What a payload yields. An argument that it does not use may be None."""
    found = {value: given for value, given in zip(block.arguments, arguments, strict=True) if given is not None}

    def get(value: Value) -> Node:
        return found.get(value) or read(value, ())

    *ops, end = block.ops
    for op in ops:
        if op.name == "linalg.index":
            index: Any = op
            found[op.result] = counters[index.dim]
        elif op.name == "tensor.extract":
            found[op.result] = read(op.operands[0], [get(each) for each in op.operands[1:]])
        else:
            found[op.result] = arithmetic(op, [get(each) for each in op.operands])
    return [get(each) for each in end.operands]


def arithmetic(op: Operation, operands: Sequence[Node]) -> Node:
    name, type = op.name, plain_type(op.result.type)
    if name == "arith.constant":
        return number_node(op.properties["value"], type)
    if name in ("arith.index_cast", "arith.index_castui", "builtin.unrealized_conversion_cast"):
        return _resized(operands[0], type, name != "arith.index_castui")
    if name in ("arith.extsi", "arith.trunci"):
        return _resized(operands[0], type, True)
    if name == "arith.bitcast" and operands[0].type is type:
        return operands[0]
    if op.result.type is INDEX and len(operands) == 2 and (linear := _linear(name, *operands)) is not None:
        return linear
    return node(APPLY, type, (name, tuple(op.properties.items())), tuple(operands))


def _resized(value: Node, type: Type, is_signed: bool) -> Node:
    if value.name == "arith.trunci" and type is I64:  # a counter that has been through a narrower type
        span = bounds(value.operands[0])
        if span is not None and span[0] >= 0 and span[1] < 1 << (bit_width(value.type) - 1):
            return value.operands[0]
    if value.type is type:
        return value
    if bit_width(type) < bit_width(value.type):
        return apply("arith.trunci", type, value)
    return apply("arith.extsi" if is_signed else "arith.extui", type, value)


def _linear(name: str, left: Node, right: Node) -> Node | None:
    if name in ("arith.addi", "arith.subi"):
        return total([(left, 1), (right, 1 if name == "arith.addi" else -1)])
    if name == "arith.muli" and known(left) is not None:
        left, right = right, left
    factor, span = known(right), bounds(left)
    if factor is None or abs(factor) >> 32:
        return None
    if name == "arith.muli":
        return total([(left, factor)])
    is_division = name in ("arith.divui", "arith.divsi", "arith.floordivsi", "arith.remui", "arith.remsi")
    if is_division and factor > 0 and span is not None and span[0] >= 0 and not span[1] >> 62:
        return divide(left, factor)["rem" in name]
    return None
