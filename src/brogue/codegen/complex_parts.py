"""Replaces each static tensor of complex numbers with one of its real and one of its imaginary parts.

Each op that only moves or carries such values, and each structured op, is remade on the parts, and its results are
joined again. A later op takes the parts from before the join, so only the joins that other ops need stay in use.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.codegen.planning.support import CONTROL, RESHAPES
from brogue.dialects import arith, complex, linalg, tensor
from brogue.dialects.linalg.generalizing import generalize
from brogue.dialects.linalg.structured import Structured
from brogue.ir.arrays import dense_from_numpy, to_numpy
from brogue.ir.builder import building_after, building_at_start, building_before, located
from brogue.ir.construction import create
from brogue.ir.core import Block, Operation, Region, Value, nested_ops
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Type
from brogue.ir.types import F32, F64, ComplexType, RankedTensorType

_MOVES: Final = (
    *RESHAPES,
    *(f"tensor.{name}" for name in "empty splat from_elements concat extract insert pad".split()),
    "tensor.extract_slice",
    "tensor.insert_slice",
    "arith.select",
)
_ENDS: Final = ("scf.yield", "scf.condition", "linalg.yield")


def part_type(type: Type) -> Type | None:
    if isinstance(type, RankedTensorType):
        element = part_type(type.element_type) if type.has_static_shape else None
        return element and type.clone(element_type=element)
    return type.element_type if isinstance(type, ComplexType) and type.element_type in (F32, F64) else None


def _split_types(types: Sequence[Type]) -> list[Type]:
    return [part_type(type) or type for type in types for _ in range(2 if part_type(type) else 1)]


def _can_split(op: Operation) -> bool:
    types = (*op.operand_types, *op.result_types)
    if op.name in CONTROL or op.name in _ENDS:
        return any(map(part_type, types))
    shaped = [each for each in types if hasattr(each, "element_type") and not isinstance(each, ComplexType)]
    are_static = all(isinstance(each, RankedTensorType) and each.has_static_shape for each in shaped)
    return are_static and any(map(part_type, types))


def split_complex_tensors(function: Operation) -> None:
    splitter = _Splitter()
    for op in nested_ops(function, False):
        if not op.is_erased and _can_split(op):
            with building_before(op), located(op.location):
                splitter.split(op)


class _Splitter:
    def __init__(self) -> None:
        self._parts: dict[Value, Sequence[Value]] = {}
        self._remade: set[Operation] = set()

    def split(self, op: Operation) -> None:
        parent = op.parent_op
        if isinstance(op, Structured):
            self._structured(generalize(op))
        elif op.name in CONTROL:
            types = _split_types(op.result_types)
            new = create(
                op.name,
                self._all_parts(op.operands),
                result_types=types,
                attributes=op.properties,
                regions=[Region() for _ in op.regions],
            )
            self._move_regions(op, new)
        elif op.name in _MOVES:
            self._replace(op, [self._moved(op, side) for side in (0, 1)])
        elif isinstance(op, arith.Constant) and isinstance(value := op.get_attribute("value"), DenseElementsAttr):
            array = to_numpy(value)
            self._replace(op, [arith.Constant(dense_from_numpy(each)).result for each in (array.real, array.imag)])
        elif op.name in _ENDS and parent in self._remade:
            op.set_operands(self._all_parts(op.operands))

    def _parts_of(self, value: Value) -> Sequence[Value]:
        type = part_type(value.type)
        if type is None or value in self._parts:
            return self._parts.get(value, [value])
        block = value.parent_block
        assert block is not None
        with building_after(value.op) if value.op else building_at_start(block):
            if isinstance(type, RankedTensorType):
                nest = linalg.Generic.build([value], [tensor.Empty.build(type.shape, type.element_type)] * 2)
                with nest as (number, _, _):
                    linalg.Yield([complex.Re(number), complex.Im(number)])
                self._parts[value] = nest.results
            else:
                self._parts[value] = complex.Re(value).result, complex.Im(value).result
        return self._parts[value]

    def _all_parts(self, values: Sequence[Value]) -> list[Value]:
        return [part for value in values for part in self._parts_of(value)]

    def _rejoin(self, old: Sequence[Value], new: Sequence[Value]) -> None:
        remaining = iter(new)
        for value in old:
            if part_type(value.type) is None:
                value.replace_uses_with(next(remaining))
                continue
            parts = next(remaining), next(remaining)
            if isinstance(value.type, RankedTensorType):
                element = value.type.element_type
                whole: Operation = linalg.Generic.build(parts, [tensor.Empty.build(value.type.shape, element)])
                with whole as (real, imaginary, _):
                    linalg.Yield([complex.Create(real, imaginary, result_types=[element])])
            else:
                whole = complex.Create(*parts, result_types=[value.type])
            self._parts[whole.result] = parts
            value.replace_uses_with(whole.result)

    def _replace(self, op: Operation, results: Sequence[Value]) -> None:
        self._rejoin(op.results, results)
        op.erase()

    def _moved(self, op: Operation, side: int) -> Value:
        mapping: dict[Any, Any] = {each: self._parts_of(each)[side] for each in op.operands if part_type(each.type)}
        new: Operation = op.clone(mapping)
        new.result.set_type(part_type(op.result.type) or op.result.type)
        assert op.parent_block is not None
        op.parent_block.insert(new, op)
        for region in new.regions:
            end = region.entry.terminator
            end.set_operand(0, self._parts_of(end.operands[0])[side])
        return new.result

    def _structured(self, op: linalg.Generic) -> None:
        maps = [map for map, each in zip(op.maps(), op.operands, strict=True) for _ in self._parts_of(each)]
        with building_before(op):
            self._move_regions(
                op, linalg.Generic(self._all_parts(op.ins), self._all_parts(op.outs), maps, op.iterators())
            )

    def _move_regions(self, old: Operation, new: Operation) -> None:
        self._remade.add(new)
        for source, target in zip(old.regions, new.regions, strict=True):
            target.take_blocks(source)
            for block in target.blocks:
                self._split_arguments(block)
        with building_after(new):
            self._rejoin(old.results, new.results)
        old.erase()

    def _split_arguments(self, block: Block) -> None:
        old = block.arguments
        new = [block.add_argument(each) for each in _split_types(block.argument_types)]
        with building_at_start(block):
            self._rejoin(old, new)
        block.erase_arguments(old)
