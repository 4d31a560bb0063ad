"""Memory that holds one value, and that `--mem2reg` can replace with that value."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.interfaces.interface import Interface
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type


class Slot:
    """The memory at `pointer`, which holds a value of `type`."""

    def __init__(self, pointer: Value, type: Type) -> None:
        self.pointer = pointer
        self.type = type


class SlotOwner(Interface):
    """An op that allocates slots. It is erased once they are promoted and its results are unused."""

    def promotable_slots(self) -> Sequence[Slot]:
        raise NotImplementedError

    def initial_value(self, slot: Slot) -> Operation:
        """A new op, whose result is what a slot holds before the first write."""
        raise NotImplementedError


class SlotAccess(Interface):
    """An op that reads or writes a whole slot. The values that its methods return may come from new ops."""

    def can_promote(self, slot: Slot) -> bool:
        """False if the pointer escapes through this op, or if the access cannot be expressed with values."""
        raise NotImplementedError

    def is_plain_access(self) -> bool:
        """Whether it only loads its result through its one operand, or stores its first operand through its second.

        Where that value has the slot's type, the other methods are then not called. The answer is remembered for all
        ops of the same kind and properties.
        """
        return False

    def reads_slot(self, slot: Slot) -> bool:
        """Whether what it loads or stores depends on what the slot held."""
        return bool(self.results)

    def writes_slot(self, slot: Slot) -> bool:
        return not self.results

    def loaded_values(self, slot: Slot, held: Value) -> Sequence[Value]:
        """What stands for the op's results, given what the slot holds."""
        return [held] * len(self.results)

    def stored_value(self, slot: Slot, held: Value) -> Value:
        """What the slot holds after this op."""
        raise NotImplementedError


class SlotBystander(Interface):
    """An op that takes a slot's pointer without touching what it holds, such as a lifetime marker or a cast.

    It is erased with the slot, if all its users are bystanders too.
    """

    def can_drop(self) -> bool:
        return True

    def note_value(self, value: Value) -> Operation | None:
        """A new op to stand where the slot came to hold `value`, as debug information needs."""
        return None

    def left_behind(self) -> Operation | None:
        """A new op to take this one's place, which does without the pointer."""
        return None
