"""Ops that allocate and free memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.declare import (
    ALLOCATE,
    AUTOMATIC_ALLOCATION_SCOPE,
    FREE,
    NO_REGION_ARGUMENTS,
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    RETURN_LIKE,
    TERMINATOR,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    VariadicOperand,
    has_parent,
    implicit_terminator,
    of_rank,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.memref.constraints import ALIGNMENT, ANY_MEMREF, verify_same_element, verify_same_space
from brogue.dialects.memref.layouts import has_identity_layout
from brogue.dialects.ub import Poison
from brogue.interfaces.index_lists import IndexLike, as_indices, statics_of, values_of
from brogue.interfaces.regions import RegionBranchLike
from brogue.interfaces.slots import Slot, SlotOwner
from brogue.interfaces.views import verify_dynamic_sizes
from brogue.ir.builder import enclosing_op
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import INDEX, BaseMemRefType, IndexType, MemRefType
from brogue.support.hints import Any, Self


def allocation_scope(op: Operation) -> Operation | None:
    """The nearest op around `op` whose end frees what was allocated on the stack."""
    scope = op.parent_op
    while scope is not None and not scope.has_trait(AUTOMATIC_ALLOCATION_SCOPE):
        scope = scope.parent_op
    return scope


def symbol_count(type: MemRefType) -> int:
    return 0 if has_identity_layout(type) else type.layout_map().num_symbols


class AllocLike(Op, syntax="`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)"):
    """What allocations on the heap and on the stack share."""

    dynamic_sizes: VariadicOperand[IndexType] = operand(INDEX, name="dynamicSizes", default=())
    symbol_operands: VariadicOperand[IndexType] = operand(INDEX, name="symbolOperands", default=())
    alignment: int | None = prop(ALIGNMENT, default=None)
    memref: Value[MemRefType] = result(MemRefType, effects=[ALLOCATE])

    @classmethod
    def build(
        cls, sizes: Sequence[IndexLike], element_type: Type, memory_space: Attribute | None = None, **keywords: Any
    ) -> Self:
        """A size that is a value is dynamic in the type."""
        shape = as_indices(sizes)
        type = MemRefType(statics_of(shape), element_type, memory_space=memory_space)
        return cls(values_of(shape), result_types=[type], **keywords)

    def _verify_operands(self) -> None:
        verify_dynamic_sizes(self, self.memref.type, self.dynamic_sizes)
        wanted = symbol_count(self.memref.type)
        if len(self.symbol_operands) != wanted:
            message = "symbol operand count does not equal memref symbol count"
            raise self.error(f"{message}: expected {wanted}, got {len(self.symbol_operands)}")


class Alloc(AllocLike, name="memref.alloc"):
    """Allocates a buffer on the heap."""

    def result_names(self) -> str:
        return "alloc"

    def verify_signature(self) -> None:
        self._verify_operands()


class Alloca(AllocLike, SlotOwner, name="memref.alloca"):
    """Allocates a buffer that lives until control leaves the nearest allocation scope."""

    def result_names(self) -> str:
        return "alloca"

    def verify(self) -> None:
        if allocation_scope(self) is None:
            raise self.error("requires an ancestor op with AutomaticAllocationScope trait")
        self._verify_operands()

    def promotable_slots(self) -> list[Slot]:
        type = self.memref.type
        return [Slot(self.memref, type.element_type)] if all(size == 1 for size in type.shape) else []

    def initial_value(self, slot: Slot) -> Operation:
        return Poison(result_types=[slot.type])


class Realloc(
    Op,
    name="memref.realloc",
    syntax="$source (`(` $dynamic_result_size^ `)`)? attr-dict `:` type($source) `to` type(results)",
):
    """Frees a buffer, and gives one of another size that starts with the same elements."""

    source: Operand[MemRefType] = operand(of_rank(MemRefType, 1), effects=[FREE])
    dynamic_result_size: OptionalOperand[IndexType] = operand(INDEX, name="dynamicResultSize", default=None)
    alignment: int | None = prop(ALIGNMENT, default=None)
    result: Value[MemRefType] = result(of_rank(MemRefType, 1), effects=[ALLOCATE])

    @classmethod
    def build(cls, source: ValueLike, size: IndexLike, **keywords: Any) -> Self:
        shape = as_indices([size])
        type = as_value(source).type.clone(statics_of(shape))
        return cls(source, next(iter(values_of(shape)), None), result_types=[type], **keywords)

    def verify_signature(self) -> None:
        old, new = self.source.type, self.result.type
        for noun, type in (("source", old), ("result", new)):
            if not has_identity_layout(type):
                raise self.error(f"unsupported layout for {noun} memref type '{type}'", named=False)
        verify_same_space(self, old, new, ("source memref", "result memref"))
        verify_same_element(self, old, new, ("source memref", "result memref"))
        if new.has_static_shape != (self.dynamic_result_size is None):
            fault = "unnecessary" if new.has_static_shape else "missing"
            raise self.error(f"{fault} dimension operand for result type '{new}'", named=False)


class Dealloc(Op, name="memref.dealloc", syntax="$memref attr-dict `:` type($memref)"):
    """Frees a buffer that `memref.alloc` made."""

    memref: Operand[BaseMemRefType] = operand(ANY_MEMREF, effects=[FREE])


class AllocaScope(
    Op,
    RegionBranchLike,
    name="memref.alloca_scope",
    traits=(
        AUTOMATIC_ALLOCATION_SCOPE,
        implicit_terminator("memref.alloca_scope.return"),
        RECURSIVE_MEMORY_EFFECTS,
        NO_REGION_ARGUMENTS,
    ),
):
    """Runs its body once, then frees what the body allocated on the stack."""

    results_: Sequence[Value] = result(variadic=True)
    body: Region = region(sized_region(1), name="bodyRegion")

    @classmethod
    def build(cls, result_types: Sequence[Type] = (), **keywords: Any) -> Self:
        return cls(result_types=result_types, regions=[Region([Block()])], **keywords)

    def region_targets(self, source: Region | None) -> Sequence[Region | None]:
        return [self.body if source is None else None]

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.result_types = p.accept_arrow_types()
        state.regions = [p.parse_region()]
        p.ensure_terminator(state.regions[0], "memref.alloca_scope.return")
        state.attributes = p.accept_attribute_dict()

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        if self.results:
            p.write(" -> (")
            p.types(self.result_types)
            p.write(")")
        p.write(" ")
        p.region(self.body, False, bool(self.results))
        p.op_attributes(self)


class AllocaScopeReturn(
    Op,
    name="memref.alloca_scope.return",
    traits=(has_parent("memref.alloca_scope"), PURE, RETURN_LIKE, TERMINATOR),
    syntax="attr-dict ($results^ `:` type($results))?",
):
    """Ends an allocation scope, with its results."""

    results_: VariadicOperand[Any] = operand(default=())

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        parent = enclosing_op()
        return {} if parent is None else {"results": parent.result_types}
