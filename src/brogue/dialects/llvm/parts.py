"""What `--sroa` needs: an alloca of a struct or of a short array is an aggregate of its members.

Pointers have no types, so it is offsets in bytes that say which member an access reaches.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, NamedTuple, TypeVar, cast

from brogue.dialects import llvm
from brogue.dialects.llvm.bulk_slots import Copy, Fill
from brogue.dialects.llvm.data_layout import USUAL_LAYOUT, DataLayout
from brogue.dialects.llvm.memory import GEP, Alloca, Load, Store
from brogue.dialects.llvm.types import ArrayType, StructType
from brogue.interfaces.index_lists import constant_index
from brogue.interfaces.parts import PartsAccess, PartsOwner
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import I8, IntegerType, VectorType
from brogue.rewrite.rewriter import Rewriter
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized

T = TypeVar("T")

_LONGEST_ARRAY: Final = 16
_BULK_OPS: Final = "memcpy memmove memcpy.inline memset memset.inline".split()


class _Member(NamedTuple):
    type: Type
    offset: int
    size: int


def _on_any_target(op: Operation, question: Callable[[DataLayout], T]) -> T | None:
    """None if there is no answer, or if it depends on a target that the module leaves open."""
    try:
        answer, other = question(DataLayout.at(op)), question(DataLayout.at(op, USUAL_LAYOUT))
    except Error:
        return None
    return answer if answer is other or answer == other else None


@memoized
def _members(type: Type, layout: DataLayout) -> list[_Member]:
    if isinstance(type, StructType):
        return [_Member(each, at, layout.size(each)) for each, at in zip(type.body, layout.offsets(type), strict=True)]
    if not isinstance(type, ArrayType) or type.size > _LONGEST_ARRAY:
        return []
    size = layout.size(type.element_type)
    return [_Member(type.element_type, at * size, size) for at in range(type.size)]


def _members_of(owner: Alloca) -> list[_Member]:
    members: list[_Member] = _members(owner.elem_type, DataLayout.at(owner))
    return members


def _member_at(owner: Alloca, offset: int) -> tuple[int, _Member]:
    members = _members_of(owner)
    number = bisect_right(members, offset, key=lambda member: member.offset) - 1
    return number, members[number]


@PartsOwner.implement(Alloca)
class _Aggregate:
    def can_split(self: Any) -> bool:
        is_single = constant_index(self.size) == 1 and not self.inalloca
        return is_single and bool(_on_any_target(self, lambda layout: _members(self.elem_type, layout)))

    def allocate_part(self: Any, number: int) -> Operation:
        return Alloca.build(self.size, _members_of(self)[number].type, self.result.type)


def _offset(op: GEP) -> int | None:
    """The bytes that it adds, if that is known and not negative."""

    def added(layout: DataLayout) -> int | None:
        total = 0
        type: Type = ArrayType(0, op.elem_type)
        for index in map(constant_index, op.indices):
            if index is None or index < 0 or not isinstance(type, StructType | ArrayType):
                return None
            if isinstance(type, StructType):
                total, type = total + layout.offsets(type)[index], type.body[index]
            else:
                total, type = total + index * layout.size(type.element_type), type.element_type
        return total

    return None if isinstance(op.result.type, VectorType) else _on_any_target(op, added)


def _length(op: Operation) -> int | None:
    """That of a bulk op that is not volatile."""
    stated, volatile = op.get_attribute("len"), op.get_attribute("isVolatile")
    if not isinstance(volatile, IntegerAttr) or volatile.value:
        return None
    length = stated.value if isinstance(stated, IntegerAttr) else constant_index(op.operands[2])
    return length if length is not None and length >= 0 else None


def _needs(op: Operation, pointer: Value) -> tuple[int | None, int]:
    """The bytes that a plain access touches, and the alignment that it counts on. Anything else has no size."""
    if isinstance(op, Copy | Fill):
        stated = [each for each, operand in zip(op.arg_attrs or (), op.operands, strict=False) if operand is pointer]
        return _length(op), max((getattr(each.get("llvm.align"), "value", 1) for each in stated), default=1)
    if not isinstance(op, Load | Store) or op.volatile or (isinstance(op, Store) and op.value is pointer):
        return None, 1
    type = (op.results or op.operands)[0].type
    size = _on_any_target(op, lambda layout: layout.size(type))
    return size, op.alignment or (1 if size is None else DataLayout.at(op, USUAL_LAYOUT).alignment(type))


def _alignment_within(users: Sequence[Operation], first: Value, start: int, size: int) -> int | None:
    """The alignment that a member of `size` bytes must have for these users of a pointer to its byte `start`.

    None if they may reach beyond the member, or count on an alignment that only its place in the whole gives.
    """
    strongest, pending = 1, [(op, first, start) for op in users]
    for op, pointer, offset in pending:
        touched, alignment = (_offset(op), 1) if isinstance(op, GEP) else _needs(op, pointer)
        if touched is None or offset + touched > size or offset % alignment:
            return None
        strongest = max(strongest, alignment)
        if isinstance(op, GEP):
            pending += [(use.op, op.result, offset + touched) for use in op.result.uses]
    return strongest


def _reached(op: GEP | Load | Store, owner: Alloca) -> tuple[int, int, int] | None:
    """The number of the one member that an op reaches, the offset in it, and the alignment that it must have."""
    offset = _offset(op) if isinstance(op, GEP) else 0
    if offset is None:
        return None
    number, member = _member_at(owner, offset)
    users, pointer = ([use.op for use in op.result.uses], op.result) if isinstance(op, GEP) else ([op], owner.result)
    alignment = _alignment_within(users, pointer, offset - member.offset, member.size)
    return None if alignment is None else (number, offset - member.offset, alignment)


@PartsAccess.implement(GEP, Load, Store)
class _MemberAccess:
    def parts_used(self: Any, owner: Alloca) -> Sequence[int] | None:
        reached = _reached(self, owner)
        return None if reached is None else reached[:1]

    def use_parts(self: Any, owner: Alloca, pointers: Mapping[int, Value]) -> Sequence[Value]:
        reached = _reached(self, owner)
        assert reached is not None
        number, offset, alignment = reached
        pointer, part = pointers[number], cast(Alloca, pointers[number].op)
        if alignment > (part.alignment or DataLayout.at(self, USUAL_LAYOUT).alignment(part.elem_type)):
            part.alignment = alignment
        if not isinstance(self, GEP):
            copy: Operation = Rewriter(self).clone(self, {owner.result: pointer})
            return copy.results
        return GEP.build(pointer, I8, [offset], no_wrap=self.no_wrap).results if offset else [pointer]


def _covered(op: Operation, owner: Alloca) -> dict[int, int]:
    """How many bytes of each member a bulk op reaches."""
    length = _length(op) or 0
    sizes = [min(member.size, length - member.offset) for member in _members_of(owner)]
    return {number: size for number, size in enumerate(sizes) if size > 0}


@PartsAccess.implement(*map(llvm.intrinsic, _BULK_OPS))
class _BulkAccess:
    def parts_used(self: Any, owner: Alloca) -> Sequence[int] | None:
        """What is only written needs no memory. A copy may carry data out of the padding, which no part has."""
        length = _length(self)
        if length is None or length > DataLayout.at(self, USUAL_LAYOUT).size(owner.elem_type):
            return None
        if self.operands[1] is not owner.result:
            return []
        covered = _covered(self, owner)
        return list(covered) if sum(covered.values()) == length else None

    def use_parts(self: Any, owner: Alloca, pointers: Mapping[int, Value]) -> Sequence[Value]:
        stated = self.get_attribute("len")
        for number, size in _covered(self, owner).items():
            if number not in pointers:
                continue
            operands = [
                pointers[number] if each is owner.result else _advanced(each, owner, number)
                for each in self.operands[:2]
            ]
            if stated is None:
                type(self)(*operands, llvm.constant(size, self.operands[2].type), is_volatile=False)
            else:
                type(self)(*operands, len=IntegerAttr(size, stated.type), is_volatile=False)
        return []


def _advanced(operand: Value, owner: Alloca, number: int) -> Value:
    """The other pointer of a copy, at the same member. The byte that a `memset` writes stays as it is."""
    return operand if isinstance(operand.type, IntegerType) else GEP.build(operand, owner.elem_type, [0, number]).result
