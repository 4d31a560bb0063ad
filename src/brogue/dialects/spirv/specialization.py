"""Works out the integers that specialisation constants lead to: the lengths of arrays, and the size of workgroups."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Any, Final

from brogue.dialects.spirv.composites import CompositeConstruct, CompositeExtract, CompositeInsert, VectorShuffle
from brogue.dialects.spirv.constants import Constant, ReferenceOf, SpecConstant, SpecConstantComposite
from brogue.dialects.spirv.kernels import ConstantNull, Initializer
from brogue.dialects.spirv.types import ArrayType, SpecArrayType
from brogue.ir.attributes import ArrayAttr, IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Attribute, Term
from brogue.ir.types import IntegerType, VectorType, element_type_or_self
from brogue.support.diagnostics import Error
from brogue.support.limits import is_too_deep, nesting_message

Known = Any
"""The bits of an integer, a list for a composite, or None for what is undefined or no integer."""


def _quotient(x: int, y: int) -> int:
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


_ORDERS: Final = {
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}
_SIGNED: Final[dict[str, Callable[..., int]]] = {
    "SConvert": int,
    "SDiv": _quotient,
    "SRem": lambda x, y: x - y * _quotient(x, y),
    "SMod": operator.mod,
    "ShiftRightArithmetic": operator.rshift,
    **{f"S{name}": compare for name, compare in _ORDERS.items()},
}
_UNSIGNED: Final[dict[str, Callable[..., int]]] = {
    "UConvert": int,
    "Bitcast": int,
    "SNegate": operator.neg,
    "IAdd": operator.add,
    "ISub": operator.sub,
    "IMul": operator.mul,
    "UDiv": operator.floordiv,
    "UMod": operator.mod,
    "ShiftLeftLogical": operator.lshift,
    "ShiftRightLogical": operator.rshift,
    "BitwiseXor": operator.xor,
    **dict.fromkeys(["Not", "LogicalNot"], operator.invert),
    **dict.fromkeys(["BitwiseAnd", "LogicalAnd"], operator.and_),
    **dict.fromkeys(["BitwiseOr", "LogicalOr"], operator.or_),
    **dict.fromkeys(["IEqual", "LogicalEqual"], operator.eq),
    **dict.fromkeys(["INotEqual", "LogicalNotEqual"], operator.ne),
    **{f"U{name}": compare for name, compare in _ORDERS.items()},
}


class Specialization:
    """The symbols that `lookup` finds, where `given` has new bits for some constants, by their `spec_id`."""

    def __init__(self, lookup: Callable[[str], Operation | None], given: Mapping[int, int]) -> None:
        self._lookup = lookup
        self._given = given
        self._known: dict[str, Known] = {}
        self._types: dict[Term, Term] = {}

    def value(self, name: str, depth: int = 0) -> Known:
        if is_too_deep(depth):
            raise Error(nesting_message())
        if name not in self._known:
            self._known[name] = None  # for a symbol that is defined in terms of itself
            self._known[name] = self._of_symbol(self._lookup(name), depth + 1)
        return self._known[name]

    def size(self, name: str) -> int:
        """The value of a symbol that gives something its size."""
        symbol: Any = self._lookup(name)
        size = self.value(name)
        if not isinstance(size, int):
            raise Error(f"the size '{name}' has no defined value with these specialisation constants")
        size = _signed(size, symbol.type.width)
        if size < 1:
            raise Error(f"the size '{name}' must be positive, but these specialisation constants make it {size}")
        return size

    def type(self, term: Term) -> Any:
        """With each array at its length."""
        if term not in self._types:
            if isinstance(term, SpecArrayType):
                fixed: Term = ArrayType(self.type(term.element_type), self.size(term.length.root), term.stride)
            else:
                children = tuple(self.type(child) for child in term.children())
                fixed = term.with_children(children) if children != tuple(term.children()) else term
            self._types[term] = fixed
        return self._types[term]

    def _of_symbol(self, symbol: Operation | None, depth: int) -> Known:
        if isinstance(symbol, SpecConstant):
            default, number = _of_attribute(symbol.default_value), symbol.get_attribute("spec_id")
            is_settable = default is not None and isinstance(number, IntegerAttr)
            return self._given.get(number.unsigned, default) if is_settable else default  # type: ignore[union-attr]
        if isinstance(symbol, SpecConstantComposite):
            return [self.value(each.root, depth) for each in symbol.constituents]
        if not isinstance(symbol, Initializer):
            return None
        values: dict[Value, Known] = {}
        for op in symbol.body.entry.ops[:-1]:
            if isinstance(op, ReferenceOf):
                values[op.result] = self.value(op.spec_const, depth)
            elif len(op.results) == 1:
                values[op.result] = _of_op(op, [values.get(each) for each in op.operands])
        return values.get(symbol.body.entry.terminator.operands[0])


def _signed(bits: int, width: int) -> int:
    return bits - (bits >> (width - 1) << width)


def _of_attribute(value: Attribute) -> Known:
    if isinstance(value, ArrayAttr):
        return [_of_attribute(each) for each in value.elements]
    if isinstance(value, DenseElementsAttr) and isinstance(value.element_type, IntegerType):
        return list(value.bit_patterns()) if isinstance(value.type, VectorType) else None
    return value.unsigned if isinstance(value, IntegerAttr) else None


def _member(composite: Known, index: int) -> Known:
    return composite[index] if isinstance(composite, list) and 0 <= index < len(composite) else None


def _inserted(member: Known, composite: Known, path: list[int]) -> Known:
    if not path or composite is None:
        return None if path else member
    return [_inserted(member, old, path[1:]) if at == path[0] else old for at, old in enumerate(composite)]


def _of_op(op: Operation, operands: list[Known]) -> Known:
    type = op.result.type
    if isinstance(op, Constant):
        return _of_attribute(op.value)
    if isinstance(op, CompositeConstruct):
        return operands if not any(isinstance(each.type, VectorType) for each in op.operands) else None
    if isinstance(op, CompositeExtract):
        found = operands[0]
        for index in op.indices:
            found = _member(found, index)
        return found
    if isinstance(op, CompositeInsert):
        return _inserted(operands[0], operands[1], list(op.indices))
    if isinstance(op, VectorShuffle):
        return None if None in operands else [_member(operands[0] + operands[1], pick) for pick in op.components]
    if isinstance(type, VectorType):
        rows = range(type.num_elements)
        return [_of_lane(op, [_member(x, at) if isinstance(x, list) else x for x in operands]) for at in rows]
    return _of_lane(op, operands)


def _of_lane(op: Operation, operands: list[Known]) -> Known:
    name = op.name.removeprefix("spirv.")
    if name == "Select":  # the value that is not chosen may be undefined
        return None if operands[0] is None else operands[1 if operands[0] else 2]
    result, *inputs = (element_type_or_self(each) for each in (op.result.type, *op.operand_types))
    widths = [each.width for each in inputs if isinstance(each, IntegerType)]
    if not isinstance(result, IntegerType) or len(widths) != len(inputs) or None in operands:
        return None
    if isinstance(op, ConstantNull):
        return 0
    if name.startswith("Shift") and operands[1] >= widths[0]:
        return None
    if (name.endswith(("Div", "Mod", "Rem")) and not operands[1]) or (name == "Bitcast" and widths != [result.width]):
        return None
    if name in _SIGNED:
        return _SIGNED[name](*map(_signed, operands, widths)) % (1 << result.width)
    return _UNSIGNED[name](*operands) % (1 << result.width) if name in _UNSIGNED else None
