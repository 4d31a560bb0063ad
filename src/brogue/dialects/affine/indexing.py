"""Arithmetic on indices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.declare import (
    AFFINE_MAP_ATTR,
    DENSE_I64_ARRAY_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    Constraint,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    operand,
    prop,
    result,
)
from brogue.dialects.affine.maps import AppliedMap, HasMaps
from brogue.dialects.affine.scopes import is_dimension, is_symbol, scope_of
from brogue.dialects.affine.syntax import parse_attribute_of, parse_inputs, print_inputs
from brogue.interfaces.index_lists import Index, IndexLike, as_indices, mix, statics_of, values_of
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import CEILDIV, CONSTANT, FLOORDIV, MOD, AffineExpr
from brogue.ir.attributes import FALSE, TRUE, UNIT, AffineMapAttr
from brogue.ir.core import Operation, Value
from brogue.ir.operands import ValueLike
from brogue.ir.types import DYNAMIC, I1, INDEX, IndexType


def _may_divide_by_zero(expr: AffineExpr) -> bool:
    pending, seen = [expr], {expr}
    while pending:
        part = pending.pop()
        if part.kind in (MOD, FLOORDIV, CEILDIV) and (part.rhs.kind != CONSTANT or part.rhs.value <= 0):
            return True
        pending += [operand for operand in part.operands if operand not in seen]
        seen.update(part.operands)
    return False


class MapOp(Op, HasMaps, traits=(NO_MEMORY_EFFECT,)):
    """An index that comes from the results of one map."""

    map: AffineMap = prop(AFFINE_MAP_ATTR)
    map_operands: VariadicOperand[IndexType] = operand(INDEX, name="mapOperands", default=())
    result: Value[IndexType] = result(INDEX)

    @property
    def applied(self) -> AppliedMap:
        return AppliedMap(self.map, self.operands)

    def applied_maps(self) -> Sequence[AppliedMap]:
        return [self.applied]

    def set_applied_maps(self, maps: Sequence[AppliedMap]) -> None:
        self.map, self.map_operands = maps[0]

    def is_speculatable(self) -> bool:
        return not any(map(_may_divide_by_zero, self.map.results))

    def verify_map_operands(self) -> None:
        """Any index will do, so that these ops are of use outside affine loops."""

    def verify_signature(self) -> None:
        if len(self.operands) != self.map.num_inputs:
            raise self.error("operand count and affine map dimension and symbol count must match")
        self.verify_results()

    def verify_results(self) -> None:
        if not self.map.results:
            raise self.error("affine map expect at least one result")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        attribute = parse_attribute_of(p, AffineMapAttr)
        state.operands, num_dims = parse_inputs(p)
        state.attributes = p.accept_attribute_dict() | {"map": attribute}
        state.result_types = [INDEX]
        if cls is Apply:
            map = attribute.map
            if num_dims != map.num_dims or len(state.operands) != map.num_inputs:
                raise p.error("dimension or symbol index mismatch", p.name_start)
            state.result_types = [INDEX] * len(map.results)

    def print(self, p: OpPrinter) -> None:
        map = self.map
        p.write(" ")
        print_inputs(p, AffineMapAttr(map), self.operands, map.num_dims)
        p.op_attributes(self, ("map",))


class Apply(MapOp, name="affine.apply"):
    """The result of a map that has one."""

    def verify_results(self) -> None:
        if len(self.map.results) != 1:
            raise self.error("mapping must produce one value")

    def verify(self) -> None:
        self.verify_map_operands()

    def verify_map_operands(self) -> None:
        symbols = self.applied.symbols
        scope = scope_of(self) if symbols else None
        if any(not is_symbol(value, scope) and is_dimension(value, scope) for value in symbols):
            raise self.error("dimensional operand cannot be used as a symbol", named=False)


class Min(MapOp, name="affine.min"):
    """The least of a map's results."""


class Max(MapOp, name="affine.max"):
    """The greatest of a map's results."""


_BASIS = 'custom<DynamicIndexList>($dynamic_basis, $static_basis, "{}", "::mlir::AsmParser::Delimiter::Paren")'
_NATIVE_FLAG = Constraint(
    "unit property",
    lambda attribute: attribute in (UNIT, TRUE, FALSE),
    kind=lambda attribute: attribute in (UNIT, TRUE, FALSE),
    value_type=I1,
    to_python=lambda attribute: attribute is not FALSE,
    from_python=lambda is_set: UNIT if is_set else FALSE,
    native=True,
)


def _verify_markers(op: Operation, statics: Sequence[int], values: Sequence[Value]) -> None:
    if statics.count(DYNAMIC) != len(values):
        raise op.error(
            "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry)"
            " -- this can only happen due to an incorrect fold/rewrite"
        )


class DelinearizeIndex(
    Op,
    name="affine.delinearize_index",
    traits=(NO_MEMORY_EFFECT,),
    syntax=f"$linear_index `into` {_BASIS} attr-dict `:` type($multi_index)",
):
    """The digits of an index in a mixed radix. The basis may leave out the size of the outermost digit."""

    linear_index: Operand[IndexType] = operand(INDEX)
    dynamic_basis: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    static_basis: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    multi_index: Sequence[Value[IndexType]] = result(INDEX, variadic=True)

    @classmethod
    def build(
        cls, linear_index: ValueLike, basis: Sequence[IndexLike], has_outer_bound: bool = True, **keywords: Any
    ) -> DelinearizeIndex:
        """There is a result for each size in `basis`, and one more in front unless `has_outer_bound`."""
        sizes = as_indices(basis)
        types = [INDEX] * (len(sizes) + (not has_outer_bound))
        return cls(linear_index, values_of(sizes), statics_of(sizes), result_types=types, **keywords)

    @property
    def basis(self) -> list[Index]:
        return mix(self.static_basis, self.dynamic_basis)

    @property
    def has_outer_bound(self) -> bool:
        return len(self.results) == len(self.static_basis)

    def is_speculatable(self) -> bool:
        return not self.dynamic_basis  # a size of 0 would trap

    def verify_signature(self) -> None:
        statics = self.static_basis
        if len(self.results) - len(statics) not in (0, 1):
            raise self.error("should return an index for each basis element and up to one extra index")
        _verify_markers(self, statics, self.dynamic_basis)
        if any(size <= 0 and size != DYNAMIC for size in statics):
            raise self.error("no basis element may be statically non-positive")


class LinearizeIndex(
    Op,
    name="affine.linearize_index",
    traits=(PURE,),
    syntax=f"`` custom<Disjoint>($disjoint) ` ` `[` $multi_index `]` `by` {_BASIS} attr-dict `:` type($linear_index)",
):
    """The index that has these digits in a mixed radix. If it is `disjoint`, each digit is within its size."""

    multi_index: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    dynamic_basis: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    static_basis: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    disjoint: bool = prop(_NATIVE_FLAG, default=False)
    linear_index: Value[IndexType] = result(INDEX)

    @classmethod
    def build(
        cls, multi_index: Sequence[ValueLike], basis: Sequence[IndexLike], disjoint: bool = False, **keywords: Any
    ) -> LinearizeIndex:
        """`basis` has a size for each digit, or for all but the first."""
        sizes = as_indices(basis)
        return cls(multi_index, values_of(sizes), statics_of(sizes), disjoint, **keywords)

    @property
    def basis(self) -> list[Index]:
        return mix(self.static_basis, self.dynamic_basis)

    @property
    def has_outer_bound(self) -> bool:
        return len(self.multi_index) == len(self.static_basis)

    def verify_signature(self) -> None:
        if len(self.multi_index) - len(self.static_basis) not in (0, 1):
            raise self.error("should be passed a basis element for each index except possibly the first")
        _verify_markers(self, self.static_basis, self.dynamic_basis)

    @staticmethod
    def parse_disjoint(p: OpParser) -> bool:
        return p.accept("disjoint")

    @staticmethod
    def print_disjoint(p: OpPrinter, op: Operation, disjoint: bool) -> None:
        if disjoint:
            p.write(" disjoint")
