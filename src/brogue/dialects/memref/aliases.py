"""What ops do to memory, and which memrefs may show the same memory.

Two memrefs are apart only if that can be seen: they come from different allocations or globals, from different results
of one `memref.distinct_objects`, or one is a function's argument that is marked `llvm.noalias`. Other arguments may
overlap, and so may views of one buffer.
"""

from __future__ import annotations

from typing import NamedTuple

from brogue.dialects.memref.buffers import base_buffer, is_allocation, is_buffer, viewed_buffer
from brogue.interfaces.calls import FunctionLike
from brogue.ir.core import Operation, Value
from brogue.ir.effects import ALLOCATE, READ, RECURSIVE_MEMORY_EFFECTS, own_effects
from brogue.ir.types import ComplexType, FloatType, IndexType, IntegerType, VectorType

_NUMBERS = (IntegerType, IndexType, FloatType, ComplexType, VectorType)
_QUERIES = ("memref.dim", "memref.rank", "memref.prefetch", "affine.prefetch")


class MemoryUse(NamedTuple):
    """A read or a write by an op. `memref` is None if it could be of any memory. Freeing counts as writing."""

    op: Operation
    is_write: bool
    memref: Value | None


def uses_by(op: Operation) -> list[MemoryUse]:
    """Those of the op itself, without its regions. An op that does not state its effects reads and writes anything."""
    effects = own_effects(op)
    if effects is None:
        return [] if op.has_trait(RECURSIVE_MEMORY_EFFECTS) else [MemoryUse(op, False, None), MemoryUse(op, True, None)]
    return [
        MemoryUse(op, effect.kind != READ, _as_memref(effect.value)) for effect in effects if effect.kind != ALLOCATE
    ]


def _as_memref(value: Value | None) -> Value | None:
    return value if value is not None and is_buffer(value) else None


def uses_in(root: Operation) -> list[MemoryUse]:
    """Those of an op and of all inside it, in order."""
    return [use for op in root.walk() for use in uses_by(op)]


def _function_of(value: Value) -> FunctionLike | None:
    """The function of which it is an argument."""
    block = value.parent_block if value.op is None else None
    owner = block.parent_op if block is not None and block.is_entry else None
    return owner if isinstance(owner, FunctionLike) else None


def keeps_no_address(user: Operation, memref: Value) -> bool:
    """Whether the op only reads, writes, measures or frees the memref, and is done with it when it ends."""
    if user.name in _QUERIES:
        return True
    made = [*user.results, *(argument for region in user.regions for argument in region.arguments)]
    if user.name.endswith(".dma_start") or user.successors or not all(isinstance(each.type, _NUMBERS) for each in made):
        return False
    return any(effect.value is memref for effect in own_effects(user) or ())


class _Origin:
    """Where a memref's memory comes from."""

    def __init__(self, memref: Value) -> None:
        self.base = base = base_buffer(memref)
        self.distinctions: dict[Operation, int] = {}  # which result of each `memref.distinct_objects` it is a view of
        view: Value | None = memref
        while view is not None:
            if view.op is not None and view.op.name == "memref.distinct_objects":
                self.distinctions[view.op] = view.index
            view = viewed_buffer(view)
        function = _function_of(base)
        is_global = base.op is not None and base.op.name == "memref.get_global"
        self.global_name = base.op.get_attribute("name") if base.op is not None and is_global else None
        self.is_from_outside = is_global or function is not None
        is_marked = function is not None and "llvm.noalias" in function.input_attributes(base.index).entries
        self.is_own = is_marked or is_allocation(base)


class Aliases:
    """Says which memrefs may overlap. What it finds holds until the ops that make or use them are changed.

    With `assume_distinct`, only views of one buffer do.
    """

    def __init__(self, assume_distinct: bool = False) -> None:
        self.assume_distinct = assume_distinct
        self._origins: dict[Value, _Origin] = {}
        self._escapes: dict[Value, bool] = {}

    def _origin(self, memref: Value) -> _Origin:
        if memref not in self._origins:
            self._origins[memref] = _Origin(memref)
        return self._origins[memref]

    def private_buffer(self, memref: Value) -> Value | None:
        """The buffer under it, if only views of that buffer can show its memory."""
        origin = self._origin(memref)
        if origin.is_own and origin.base not in self._escapes:
            self._escapes[origin.base] = _escapes(origin.base)
        return origin.base if origin.is_own and not self._escapes[origin.base] else None

    def may_overlap(self, first: Value | None, second: Value | None) -> bool:
        """None stands for any memory."""
        if first is second or first is None or second is None:
            return True
        one, other = self._origin(first), self._origin(second)
        if any(other.distinctions.get(op, index) != index for op, index in one.distinctions.items()):
            return False
        if one.base is other.base:
            return True
        if one.global_name is not None and other.global_name is not None:
            return one.global_name is other.global_name
        if self.assume_distinct:
            return False
        if (one.is_own and (other.is_own or other.is_from_outside)) or (other.is_own and one.is_from_outside):
            return False
        return self.private_buffer(first) is None and self.private_buffer(second) is None


def _escapes(buffer: Value) -> bool:
    pending = [buffer]
    while pending:
        memref = pending.pop()
        for user in memref.users:
            views = [result for result in user.results if viewed_buffer(result) is memref]
            if not views and not keeps_no_address(user, memref):
                return True
            pending += views
    return False
