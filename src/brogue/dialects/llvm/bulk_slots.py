"""`memset`, `memcpy` and `memmove` of a whole slot, as `--mem2reg` sees them."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.llvm.data_layout import DataLayout
from brogue.dialects.llvm.intrinsic_ops import WithParameterAttributes
from brogue.dialects.llvm.memory import Load, Store
from brogue.dialects.llvm.slot_values import repeated
from brogue.dialects.llvm.types import ArrayType, StructType
from brogue.interfaces.slots import Slot, SlotAccess
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import FloatType, IntegerType
from brogue.rewrite.behaviour import constant_of
from brogue.rewrite.rewriter import Rewriter
from brogue.support.diagnostics import Error


def _value_bits(type: Type, layout: DataLayout) -> int:
    """Without padding, which a value does not carry."""
    if isinstance(type, ArrayType):
        return type.size * _value_bits(type.element_type, layout)
    if isinstance(type, StructType):
        return sum(_value_bits(member, layout) for member in type.body)
    return layout.bit_width(type)


class _Bulk(WithParameterAttributes, SlotAccess):
    def can_promote(self, slot: Slot) -> bool:
        length = self.get_attribute("len") or constant_of(self.operands[2])
        volatile = self.get_attribute("isVolatile")
        if not isinstance(length, IntegerAttr) or not isinstance(volatile, IntegerAttr) or volatile.value:
            return False
        layout = DataLayout.at(self)
        try:
            return 8 * length.value == _value_bits(slot.type, layout) and length.value == layout.size(slot.type)
        except Error:
            return False  # a type without a fixed size

    def writes_slot(self, slot: Slot) -> bool:
        return self.operands[0] is slot.pointer


class Fill(_Bulk):
    def can_promote(self, slot: Slot) -> bool:
        return isinstance(slot.type, IntegerType | FloatType) and super().can_promote(slot)

    def stored_value(self, slot: Slot, held: Value) -> Value:
        return repeated(self.operands[1], constant_of(self.operands[1]), slot.type)


class Copy(_Bulk):
    def can_promote(self, slot: Slot) -> bool:
        return self.operands[0] is not self.operands[1] and super().can_promote(slot)

    def reads_slot(self, slot: Slot) -> bool:
        return self.operands[1] is slot.pointer

    def _alignment(self, index: int, type: Type) -> int | None:
        """None if the pointer is known to have that of the type, which an access assumes otherwise."""
        attributes = self.arg_attrs or ()
        stated = attributes[index].entries.get("llvm.align") if index < len(attributes) else None
        known = stated.value if isinstance(stated, IntegerAttr) else 1
        return known if known < DataLayout.at(self).alignment(type) else None

    def loaded_values(self, slot: Slot, held: Value) -> Sequence[Value]:
        if self.reads_slot(slot):
            Rewriter(self).insert(Store(held, self.operands[0], alignment=self._alignment(0, slot.type)))
        return []

    def stored_value(self, slot: Slot, held: Value) -> Value:
        return Load.build(self.operands[1], slot.type, alignment=self._alignment(1, slot.type)).result
