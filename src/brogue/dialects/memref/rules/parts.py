"""What `--sroa` needs: a small buffer on the stack is an aggregate of its elements, in row-major order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.dialects.memref import Alloca, Load, Store
from brogue.interfaces.index_lists import constant_index
from brogue.interfaces.parts import PartsAccess, PartsOwner
from brogue.ir.core import Operation, Value
from brogue.support.hints import Any, Final

_MOST_ELEMENTS: Final = 16


@PartsOwner.implement(Alloca)
class _SmallBuffer:
    def can_split(self: Any) -> bool:
        type = self.memref.type
        if not type.has_static_shape or not 1 < type.num_elements <= _MOST_ELEMENTS:
            return False
        # Another layout may put several elements in one place.
        return type.layout is None

    def allocate_part(self: Any, number: int) -> Operation:
        type = self.memref.type
        return Alloca.build([], type.element_type, type.memory_space)


def _element_number(op: Load | Store) -> int | None:
    number = 0
    for index, size in zip(map(constant_index, op.indices), op.memref.type.shape, strict=True):
        if index is None or not 0 <= index < size:
            return None
        number = number * size + index
    return number


@PartsAccess.implement(Load, Store)
class _ElementAccess:
    def parts_used(self: Any, owner: PartsOwner) -> Sequence[int] | None:
        number = _element_number(self) if self.memref is owner.result else None
        return None if number is None else [number]

    def use_parts(self: Any, owner: PartsOwner, pointers: Mapping[int, Value]) -> Sequence[Value]:
        (number,) = self.parts_used(owner)
        fields = {"memref": pointers[number], "nontemporal": self.nontemporal, "attributes": self.attributes}
        return (Load(**fields) if isinstance(self, Load) else Store(self.value, **fields)).results
