"""The two ways to write a map with its operands: `#map(%i)[%n]`, and `[%i + symbol(%n)]`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from brogue.declare import OperandName, OpParser, OpPrinter
from brogue.dialects.affine.maps import AppliedMap
from brogue.ir.affine import AffineExpr, AffineMap, dim, symbol
from brogue.ir.core import Value
from brogue.ir.term import Attribute
from brogue.ir.types import INDEX
from brogue.text.parsing.affine_parser import AffineParser

AttributeT = TypeVar("AttributeT", bound=Attribute)

_MARK = "\0"  # around the position of an operand in an expression's text


def parse_attribute_of(p: OpParser, kind: type[AttributeT]) -> AttributeT:
    start = p.start
    attribute = p.parse_attribute()
    if not isinstance(attribute, kind):
        raise p.error("invalid kind of attribute specified", start)
    return attribute


def parse_inputs(p: OpParser) -> tuple[list[Value], int]:
    """`(%i)[%n]`: the values, and how many of them are dimensions."""
    dims = p.parse_operands("(")
    return p.resolve_all([*dims, *p.accept_operands("[")], INDEX), len(dims)


def parse_inputs_for(p: OpParser, num_dims: int, num_symbols: int, noun: str) -> list[Value]:
    """`(%i)[%n]`, for a map or a set with so many inputs."""
    values, found_dims = parse_inputs(p)
    if found_dims != num_dims:
        raise p.error(f"dim operand count and {noun} dim count must match", p.name_start)
    if len(values) != num_dims + num_symbols:
        raise p.error(f"symbol operand count and {noun} symbol count must match", p.name_start)
    return values


def print_inputs(p: OpPrinter, attribute: Attribute, values: Sequence[Value], num_dims: int) -> None:
    """`#map(%i)[%n]`."""
    p.attribute(attribute)
    p.write("(")
    p.operands(values[:num_dims])
    p.write(")")
    if len(values) > num_dims:
        p.write("[")
        p.operands(values[num_dims:])
        p.write("]")


class Expressions:
    """Reads expressions over values. Each value becomes one input of `map`, of the kind that its first use gives."""

    def __init__(self, p: OpParser) -> None:
        self._p = p
        self._parser = AffineParser(p, self._parse_value)
        self._inputs: dict[str, AffineExpr] = {}
        self._dims: list[OperandName] = []
        self._symbols: list[OperandName] = []
        self._results: list[AffineExpr] = []

    def _parse_value(self, is_symbol: bool) -> AffineExpr:
        name = self._p.parse_operand()
        if name.key not in self._inputs:
            self._inputs[name.key] = symbol(len(self._symbols)) if is_symbol else dim(len(self._dims))
            (self._symbols if is_symbol else self._dims).append(name)
        return self._inputs[name.key]

    def parse_one(self) -> Expressions:
        self._results.append(self._parser.expression())
        return self

    def parse_list(self, opener: str = "[") -> Expressions:
        self._p.parse_list(self.parse_one, opener, " in affine map")
        return self

    @property
    def map(self) -> AffineMap:
        return AffineMap(len(self._dims), len(self._symbols), self._results)

    def resolve(self) -> AppliedMap:
        return AppliedMap(self.map, tuple(self._p.resolve_all([*self._dims, *self._symbols], INDEX)))


def print_expressions(p: OpPrinter, applied: AppliedMap) -> None:
    """`%i + 1, symbol(%n)`."""
    map, operands = applied
    if map.is_identity:
        p.operands(operands[: map.num_dims])
        return
    dims = [f"{_MARK}{at}{_MARK}" for at in range(map.num_dims)]
    symbols = [f"symbol({_MARK}{at}{_MARK})" for at in range(map.num_dims, map.num_inputs)]
    text = ", ".join(expr.format(dims, symbols) for expr in map.results)
    for at, piece in enumerate(text.split(_MARK)):
        if at % 2:
            p.operand(operands[int(piece)])
        else:
            p.write(piece)


def print_place(p: OpPrinter, memref: Value, subscripts: AppliedMap) -> None:
    """` %memref[%i + 1]`."""
    p.write(" ")
    p.operand(memref)
    p.write("[")
    print_expressions(p, subscripts)
    p.write("]")
