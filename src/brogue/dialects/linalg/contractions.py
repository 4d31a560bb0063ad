"""Sums of products: `contract`, and the matrix products that may transpose and broadcast their inputs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar

from brogue.declare import OpParser, OpState, prop, region, result, sized_region
from brogue.dialects.linalg.attributes import MAPS_ATTR, TypeFnAttr
from brogue.dialects.linalg.formulas import Formula
from brogue.dialects.linalg.named import Named
from brogue.dialects.linalg.structured import PARALLEL, REDUCTION
from brogue.dialects.linalg.table import MULTIPLY_ADD
from brogue.ir.affine import AffineMap, dim
from brogue.ir.core import Block, Region, Value
from brogue.ir.effects import own_effects
from brogue.ir.term import Type
from brogue.ir.types import ShapedType

_PRODUCT_FOR_SUM = {
    "arith.addf": "arith.mulf",
    "arith.addi": "arith.muli",
    "arith.ori": "arith.andi",
    "complex.add": "complex.mul",
}


def _before_casts(value: Value) -> Value:
    while value.op is not None and len(value.op.operands) == 1 and own_effects(value.op) == []:
        value = value.op.operands[0]
    return value


def is_multiply_add(payload: Block) -> bool:
    """Whether a block gives its third argument plus the product of the other two, with any unary ops in between."""
    if len(payload.arguments) != 3 or len(payload.terminator.operands) != 1:
        return False
    lhs, rhs, total = payload.arguments
    sum = _before_casts(payload.terminator.operands[0]).op
    if sum is None or sum.name not in _PRODUCT_FOR_SUM:
        return False
    terms = [_before_casts(value) for value in sum.operands]
    product = terms[1].op if terms[0] is total else terms[0].op
    if total not in terms or product is None or product.name != _PRODUCT_FOR_SUM[sum.name]:
        return False
    return {_before_casts(value) for value in product.operands} == {lhs, rhs}


class Contraction(Named):
    """A named op that adds the products of two inputs to its destination."""

    def verify_regions(self) -> None:
        if len(self.inputs) != 2 or len(self.outputs) != 1:
            raise self.error("expected op with 2 inputs and 1 output", named=False)
        if not all(map.is_projected_permutation() for map in self.maps()):
            raise self.error("expected indexing maps to be projected permutations", named=False)
        if not is_multiply_add(self.payload):
            raise self.error("expected add/mul op in the body", named=False)
        super().verify_regions()


class _Product(Contraction):
    """A contraction whose user may give other maps than those of its formula."""

    indexing_maps: Sequence[AffineMap] | None = prop(MAPS_ATTR, default=None)
    cast: str = prop(TypeFnAttr, optional=True, default="cast_signed")

    @classmethod
    def default_maps(cls, types: Sequence[Type]) -> Sequence[AffineMap]:
        return cls.FORMULA.maps(types)

    def maps(self) -> Sequence[AffineMap]:
        given = self.indexing_maps
        return super().maps() if given is None else given


class Matmul(_Product, name="linalg.matmul"):
    """Adds the product of two matrices to the destination."""

    FORMULA = Formula("A[m, k], B[k, n] -> C[m, n]", MULTIPLY_ADD)

    def verify_signature(self) -> None:
        for map, default in zip(self.maps()[:2], self.default_maps(()), strict=False):
            if not set(map.results) <= set(default.results):
                raise self.error("Unexpected dim expression in map result.")
            if len(map.results) < 2 and map.results != (dim(2),):
                raise self.error("Invalid broadcast requested, should be (d2).")


class _BatchProduct(_Product):
    _BROADCASTS: ClassVar[tuple[tuple[str, ...], ...]] = (("k", "b k", "m k"), ("k", "b k", "k n"))

    def verify_signature(self) -> None:
        maps, defaults = self.maps(), self.default_maps(())
        if len(maps) != 3:
            raise self.error("Indexing_map attribute must have 3 affine maps.")
        for map, default, broadcasts in zip(maps, defaults, self._BROADCASTS, strict=False):
            if not set(map.results) <= set(default.results):
                raise self.error("Unexpected result dim expression (outside the set of default result dims).")
            loops = [self.FORMULA.loops[expr.value] for expr in map.results]
            if len(loops) > 3:
                raise self.error("no. of result dim expressions exceeds 3.")
            if len(loops) < 3 and " ".join(loops) not in broadcasts:
                raise self.error("Invalid broadcast requested.")
            if len(loops) == 3 and loops[0] != "b":
                raise self.error("Invalid batch dimension expression.")
        found, wanted = maps[2].results, defaults[2].results
        if len(found) != len(wanted):
            raise self.error(f"expects {len(wanted)} dims, but got ({len(found)}).")
        if found != wanted:
            raise self.error("Invalid output map result dimension.")


class BatchMatmul(_BatchProduct, name="linalg.batch_matmul"):
    """A matrix product for each index of the first axis."""

    FORMULA = Formula("A[b, m, k], B[b, k, n] -> C[b, m, n]", MULTIPLY_ADD)


class BatchReduceMatmul(_BatchProduct, name="linalg.batch_reduce_matmul"):
    """The sum of a batch of matrix products."""

    FORMULA = Formula("A[b, m, k], B[b, k, n] -> C[m, n]", MULTIPLY_ADD, loops="b m n k")


class Contract(Contraction, name="linalg.contract"):
    """A sum of products over any axes, which its maps give, as in an einsum."""

    FORMULA = Formula("A, B -> C", MULTIPLY_ADD)
    indexing_maps: Sequence[AffineMap] = prop(MAPS_ATTR)
    cast: str = prop(TypeFnAttr, optional=True, default="cast_signed")
    result_tensors: Sequence[Value[ShapedType]] = result(ShapedType, variadic=True)  # type: ignore[assignment]
    body: Region = region(sized_region(1), name="combiner")

    def maps(self) -> Sequence[AffineMap]:
        return self.indexing_maps

    def iterators(self) -> Sequence[str]:
        if not self.indexing_maps:
            return []
        last = self.indexing_maps[-1]
        return [PARALLEL if dim(loop) in last.results else REDUCTION for loop in range(last.num_dims)]

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        if p.spelling != "indexing_maps":
            raise p.error("expected 'indexing_maps' attribute")
        super().parse(p, state)

    def verify_signature(self) -> None:
        maps = self.indexing_maps[:3]
        for map, type in zip(maps, self.operand_types, strict=False):
            fault = _map_fault(map, type, maps[0].num_dims)
            if fault:
                raise self.error(fault, named=False)
        reads: Mapping[int, int] = Counter(expr.value for map in maps[:2] for expr in map.results)
        kept = {expr.value for map in maps[2:] for expr in map.results}
        summed = [loop for loop in range(maps[0].num_dims if maps else 0) if loop not in kept]
        for loop in summed:
            if reads[loop] == 0:
                raise self.error(f"iteration space dim at index {loop} not used to access any operand", named=False)
            if reads[loop] == 1:
                message = "is neither a contracting dim nor of parallel iteration type"
                raise self.error(f"iteration space dim at index {loop} {message}", named=False)
        if not summed:
            raise self.error("'indexing_maps' do not specify a contracting dimension", named=False)


def _map_fault(map: AffineMap, type: Type, loops: int) -> str:
    if not map.is_projected_permutation():
        return "provided affine_map is not a projected permutation"
    if isinstance(type, ShapedType) and (not type.has_rank or len(map.results) != type.rank):
        return "ranks of shaped operand and results of corresponding affine_map differ"
    if not isinstance(type, ShapedType) and map.results:
        return "affine_map specifies shaped access while operand has non-shaped type"
    return "" if map.num_dims == loops else "iteration spaces of provided affine_maps differ"
