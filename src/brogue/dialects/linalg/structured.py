"""The interface of structured ops: a nest of loops that an op states with maps, and does not spell out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from brogue.dialects import memref, tensor
from brogue.interfaces.destinations import DESTINATION_STYLE, DestinationStyle
from brogue.interfaces.index_lists import Index
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import DIM
from brogue.ir.core import Block, Operation, Value
from brogue.ir.effects import READ, RECURSIVE_MEMORY_EFFECTS, WRITE, Effect
from brogue.ir.spec import Trait
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, BaseMemRefType, MemRefType, RankedTensorType, TensorType
from brogue.support.diagnostics import Error
from brogue.support.interning import remember

if TYPE_CHECKING:
    from brogue.rewrite import Rewriter

PARALLEL = "parallel"
REDUCTION = "reduction"

_ARRAYS = (RankedTensorType, MemRefType)


def shape_of(type: Type) -> Sequence[int]:
    """The sizes that a structured op indexes. A number or a vector has none: it goes into the payload whole."""
    return type.shape if isinstance(type, _ARRAYS) else ()


def element_of(type: Type) -> Type:
    """What the payload gets of an operand of this type."""
    return type.element_type if isinstance(type, _ARRAYS) else type


def size_of(array: Value, axis: int) -> Index:
    """A size of a tensor or memref: a number if the type has it, or else the result of a new `dim` op."""
    size = shape_of(array.type)[axis]
    if size != DYNAMIC:
        return size
    return (tensor.Dim if isinstance(array.type, TensorType) else memref.Dim)(array, axis).result


def sizes_of(array: Value) -> list[Index]:
    """`size_of` for each axis."""
    return [size_of(array, axis) for axis in range(len(shape_of(array.type)))]


def folded_sizes(array: Value, rewriter: Rewriter) -> list[Index]:
    """The sizes of a tensor. The `dim` op for a dynamic one is folded as it is inserted."""
    shape = enumerate(shape_of(array.type))
    return [rewriter.insert_folded(tensor.Dim(array, axis))[0] if size == DYNAMIC else size for axis, size in shape]


def loop_sources(maps: Sequence[AffineMap]) -> list[tuple[int, int]] | None:
    """For each loop, the first operand and axis that it alone indexes; None if some loop has none."""
    found: dict[int, tuple[int, int]] = {}
    for at, map in enumerate(maps):
        for axis, expr in enumerate(map.results):
            if expr.kind == DIM:
                found.setdefault(expr.value, (at, axis))
    count = max((map.num_dims for map in maps), default=0)
    return [found[loop] for loop in range(count)] if len(found) == count else None


def _verify_maps(op: Structured, maps: Sequence[AffineMap], loops: int) -> None:
    types = op.operand_types
    if types and not (op.is_on_tensors or op.is_on_buffers):
        raise op.error("expected to have pure tensor or buffer semantics")
    if len(maps) != len(types):
        message = f"expected the number of indexing_map ({len(maps)})"
        raise op.error(f"{message} to be equal to the number of input/output operands ({len(types)})")
    for at, (map, type) in enumerate(zip(maps, types, strict=True)):
        if isinstance(type, TensorType | BaseMemRefType) and not type.has_rank:
            raise op.error(f"expected operand #{at} to have a rank, but got '{type}'")
        if map.num_symbols:
            raise op.error(f"unexpected symbols in indexing_map #{at}")
        if len(map.results) != len(shape_of(type)):
            message = f"expected operand #{at} rank ({len(shape_of(type))})"
            raise op.error(f"{message} to match the result rank of indexing_map ({len(map.results)})")
    sources = loop_sources(maps)
    if sources is None:
        joined = AffineMap(max(map.num_dims for map in maps), 0, [expr for map in maps for expr in map.results])
        raise op.error(f"invalid indexing maps are non-invertible: ({joined})")
    sizes = [shape_of(types[at])[axis] for at, axis in sources]
    if DYNAMIC not in sizes:
        for at, map in enumerate(maps):
            _verify_extent(op, at, map, sizes)
    for at, map in enumerate(maps):
        if map.num_dims != loops:
            raise op.error(f"expected indexing_map #{at} to have {loops} dim(s) to match the number of loops")


def _verify_extent(op: Structured, at: int, map: AffineMap, sizes: Sequence[int]) -> None:
    """The first and the last trip stay inside an operand."""
    try:
        first, last = map.evaluate([0] * len(sizes)), map.evaluate([size - 1 for size in sizes])
    except Error as error:
        raise op.error(f"has an indexing_map #{at} that is undefined: {error.message}") from None
    for axis, size in enumerate(shape_of(op.operands[at].type)):
        if size in (DYNAMIC, 0):
            continue
        if min(first[axis], last[axis]) < 0:
            raise op.error(f"unexpected result less than 0 at expression #{axis} in {map}")
        needed = max(first[axis], last[axis]) + 1
        is_exact = map.results[axis].kind == DIM
        if needed > size or (is_exact and needed != size):
            wanted = needed if is_exact else f"greater than or equal to {needed}"
            message = f"inferred input/output operand #{at} has shape's dimension #{axis}"
            raise op.error(f"{message} to be {wanted}, but found {size}")


_sound: dict[tuple[object, ...], bool] = {}


def _verify_structured(op: Structured) -> None:
    maps, loops, types = op.maps(), len(op.iterators()), op.operand_types
    key = (loops, *maps, *types)
    if key not in _sound:
        _verify_maps(op, maps, loops)
        remember(_sound, key, True)
    if len(op.regions) != 1 or len(op.regions[0]) != 1:
        raise op.error("expects to have 1 region with 1 block")
    arguments = op.payload.argument_types
    if len(arguments) != len(types):
        raise op.error(
            "expected as many non-induction variable region arguments as the number of input/output operands"
        )
    for at, (argument, type) in enumerate(zip(arguments, types, strict=True)):
        if argument is not element_of(type):
            message = f"expected type of bb argument #{at} ('{argument}') to match element or self type"
            raise op.error(f"{message} of the corresponding operand ('{element_of(type)}')")


STRUCTURED = Trait(
    "LinalgStructuredInterface",
    verify_regions=_verify_structured,
    implies=(DESTINATION_STYLE, RECURSIVE_MEMORY_EFFECTS),
)


class Structured(DestinationStyle):
    """An op that stands for a nest of loops over its operands.

    On each trip, the op's one block gets an element of each operand, at the indices that the operand's map gives for
    the loops' counters. It ends in a `linalg.yield` of the new element of each destination. An op implements `maps`,
    `iterators` and `destination_indices`, and its destinations are its last operands.
    """

    TRAITS: ClassVar[tuple[Trait, ...]] = (STRUCTURED,)

    def maps(self) -> Sequence[AffineMap]:
        """For each operand, the map from the counters of the loops to its indices."""
        raise NotImplementedError

    def iterators(self) -> Sequence[str]:
        """For each loop, outermost first, "parallel" or "reduction"."""
        raise NotImplementedError

    @property
    def ins(self) -> Sequence[Value]:
        """The operands that are only read."""
        operands = self.operands
        return operands[: len(operands) - len(self.destination_indices())]

    @property
    def outs(self) -> Sequence[Value]:
        """The destinations, which also give the first value of each element."""
        operands = self.operands
        return [operands[at] for at in self.destination_indices()]

    @property
    def payload(self) -> Block:
        """The block that runs on each trip. It has an argument for each operand."""
        return self.regions[0].entry

    @property
    def is_on_tensors(self) -> bool:
        """Whether some operand is a tensor, and none is a memref."""
        return _has_only(self, TensorType, BaseMemRefType)

    @property
    def is_on_buffers(self) -> bool:
        """Whether some operand is a memref, and none is a tensor."""
        return _has_only(self, BaseMemRefType, TensorType)

    def payload_reads(self, index: int) -> bool:
        """Whether the payload uses the elements of the operand at `index`."""
        return self.payload.arguments[index].is_used

    def overwrites(self, index: int) -> bool:
        """Whether the destination at `index` is sure to be written everywhere, and read nowhere."""
        map, shape = self.maps()[index], shape_of(self.operand_types[index])
        loops = [expr.value for expr in map.results if expr.kind == DIM]
        if self.payload_reads(index) or len(set(loops)) != len(loops):
            return False
        if any(expr.kind != DIM and size != 1 for expr, size in zip(map.results, shape, strict=True)):
            return False
        return all(size > 0 for loop, size in enumerate(self.static_loop_ranges()) if loop not in loops)

    def uses_loop_indices(self) -> bool:
        """Whether the payload has a `linalg.index`."""
        return any(op.name == "linalg.index" for op in self.payload)

    def loop_sources(self) -> list[tuple[int, int]]:
        """For each loop, the index of the operand and the axis whose size is its number of trips."""
        sources = loop_sources(self.maps())
        if sources is None:
            raise self.error("has a loop whose range no operand gives")
        return sources

    def static_loop_ranges(self) -> list[int]:
        """The number of trips of each loop, or `DYNAMIC` where the type of its source does not tell."""
        types = self.operand_types
        return [shape_of(types[at])[axis] for at, axis in self.loop_sources()]

    def loop_ranges(self) -> list[Index]:
        """The number of trips of each loop. Call it where ops are being built: it makes a `dim` for a dynamic one."""
        sources, operands = self.loop_sources(), self.operands
        sizes = {(at, axis): size_of(operands[at], axis) for at, axis in sorted(sources)}
        return [sizes[source] for source in sources]

    def effects(self) -> list[Effect]:
        effects = []
        destinations = self.destination_indices()
        for at, value in enumerate(self.operands):
            if isinstance(value.type, BaseMemRefType):
                if self.payload_reads(at):
                    effects.append(Effect(READ, value))
                if at in destinations:
                    effects.append(Effect(WRITE, value))
        return effects

    def is_speculatable(self) -> bool | str:
        return "recursive" if self.is_on_tensors else False


def _has_only(op: Operation, wanted: type[Type], other: type[Type]) -> bool:
    types = op.operand_types
    return any(isinstance(each, wanted) for each in types) and not any(isinstance(each, other) for each in types)
