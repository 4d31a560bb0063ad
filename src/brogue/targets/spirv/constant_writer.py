"""Attributes as SPIR-V's constants."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import spirv
from brogue.dialects.spirv.types import is_composite, member_count, member_type
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.ir.types import IntegerType, bit_width
from brogue.support.diagnostics import Error
from brogue.targets.spirv.directory import MOST_PARTS
from brogue.targets.spirv.registry import TypeRegistry
from brogue.targets.spirv.words import MOST_WORDS, number_words, opcode, too_long


def scalar_instruction(value: IntegerAttr | FloatAttr) -> tuple[str, list[int]]:
    """The instruction's name after `Op` or `OpSpec`, and its operands."""
    return _scalar(value.unsigned if isinstance(value, IntegerAttr) else value.bits, value.type)


def _scalar(bits: int, type: Type) -> tuple[str, list[int]]:
    width = bit_width(type)
    if width == 1:
        return "ConstantTrue" if bits else "ConstantFalse", []
    return "Constant", number_words(bits & (1 << width) - 1, width, isinstance(type, IntegerType) and type.is_signed)


class ConstantWriter:
    def __init__(self, types: TypeRegistry, has_long_composites: bool = False) -> None:
        self._has_long_composites = has_long_composites
        self._types = types
        self._known: dict[tuple[Attribute, Type], int] = {}

    def get(self, value: Attribute, type: Type) -> int:
        known = self._known.get((value, type))
        if known is None:
            known = self._known[value, type] = self._declare(value, type)
        return known

    def zero(self, type: Type) -> int:
        return self._part([0], type)

    def replicated(self, value: Attribute, type: Type) -> int:
        """`value` is that of a member of `type`, or of a member's member."""
        member = member_type(type)
        while is_composite(member) and not _fits(value, member):
            member = member_type(member)
        return self._types.constant(
            self._types.get(type), "OpConstantCompositeReplicateEXT", [self._spread(value, member, member_type(type))]
        )

    def _spread(self, value: Attribute, own: Type, type: Type) -> int:
        return self.get(value, type) if type is own else self.replicated(value, type)

    def _declare(self, value: Attribute, type: Type) -> int:
        if isinstance(value, IntegerAttr | FloatAttr):
            return self._part([value.unsigned if isinstance(value, IntegerAttr) else value.bits], type)
        if isinstance(value, ArrayAttr) and is_composite(type):
            if len(value) != member_count(type):
                raise Error(f"a constant of type '{type}' cannot have {len(value)} elements")
            return self._composite(type, [self.get(each, member_type(type, at)) for at, each in enumerate(value)])
        if isinstance(value, DenseElementsAttr):
            return self._part(value.stored_patterns(), type)
        raise Error(f"cannot serialize attribute: {value}")

    def _composite(self, type: Type, members: Sequence[int]) -> int:
        return self._types.constant(self._types.get(type), "OpConstantComposite", members)

    def _part(self, patterns: Sequence[int], type: Type) -> int:
        """A constant from the bits of its scalars, or from those of one that stands for all."""
        if not is_composite(type):
            name, operands = _scalar(patterns[0], type)
            return self._types.constant(self._types.get(type), f"Op{name}", operands)
        if isinstance(type, spirv.CooperativeMatrixType):
            return self._composite(type, [self._part(patterns, type.element_type)])
        count, member = member_count(type) or 0, member_type(type)
        if isinstance(type, spirv.TensorArmType):
            count, member = type.shape[0], type.clone(type.shape[1:]) if type.rank > 1 else member
        is_long = count + 3 > MOST_WORDS
        if (is_long or isinstance(type, spirv.TensorArmType)) and not any(patterns):
            return self._types.constant(self._types.get(type), "OpConstantNull")
        if is_long and (count > MOST_PARTS or not self._has_long_composites):
            raise too_long(opcode("OpConstantComposite"), count + 3)
        if len(patterns) == 1:
            return self._composite(type, [self._part(patterns, member)] * count)
        step = len(patterns) // count
        return self._composite(
            type, [self._part(patterns[at : at + step], member) for at in range(0, count * step, step)]
        )


def _fits(value: Attribute, type: Type) -> bool:
    if isinstance(value, ArrayAttr):
        return isinstance(type, spirv.ArrayType) and type.size == len(value) and _fits(value[0], type.element_type)
    return isinstance(value, TypedAttr) and value.type is type
