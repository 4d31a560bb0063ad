"""Allocating, addressing, reading and writing memory, atomically too."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final

from brogue.declare import (
    ALLOCATE,
    DENSE_I32_ARRAY_ATTR,
    I64_ATTR,
    PURE,
    READ,
    REPEATABLE_SYNTAX,
    SIGNLESS_INTEGER,
    STRING_ATTR,
    TYPE_ATTR,
    UNIT_ATTR,
    WRITE,
    Effect,
    Op,
    Operand,
    OperandName,
    OpParser,
    OpPrinter,
    OpState,
    Trait,
    VariadicOperand,
    any_of,
    enum_attr,
    operand,
    prop,
    result,
    types_match_with,
)
from brogue.dialects.llvm import memory_syntax
from brogue.dialects.llvm.attributes import GEP_FLAGS_PROPERTY, DereferenceableAttr
from brogue.dialects.llvm.constants import Undef
from brogue.dialects.llvm.constraints import ANY, FIXED_VECTOR, FLOAT, INTEGERS, POINTER, POINTERS, SIZED, STRUCT
from brogue.dialects.llvm.data_layout import DataLayout
from brogue.dialects.llvm.enums import ATOMIC_BIN_OP, NO_FLAGS, ORDERING_ATTR
from brogue.dialects.llvm.memory_syntax import DYNAMIC_INDEX as DYNAMIC_INDEX
from brogue.dialects.llvm.metadata import (
    ACCESS_GROUPS,
    ALIAS_SCOPES,
    TBAA_TAGS,
    AccessGroupAttr,
    AliasScopeAttr,
    TBAATagAttr,
)
from brogue.dialects.llvm.slot_values import fits_in, read_part, write_part
from brogue.dialects.llvm.types import PTR, ArrayType, PointerType, StructType, TargetType, is_float, is_vector
from brogue.interfaces.index_lists import IndexLike, as_indices, values_of
from brogue.interfaces.slots import Slot, SlotAccess, SlotBystander, SlotOwner
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value, attribute_of
from brogue.ir.effects import EFFECTS_FOLLOW_PROPERTIES
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import I1, I64, IntegerType, VectorType

_SYNC_SCOPE: Final = "(`syncscope` `(` $syncscope^ `)`)?"
_ATOMIC: Final = f"(`atomic` {_SYNC_SCOPE} $ordering^)?"
_WEAK_ORDERINGS: Final = ("not_atomic", "unordered")


class Alloca(Op, SlotOwner, name="llvm.alloca", traits=(REPEATABLE_SYNTAX,)):
    """Room on the stack for `size` values, until the function returns."""

    size: Operand[IntegerType] = operand(SIGNLESS_INTEGER, name="arraySize")
    elem_type: Type = prop(TYPE_ATTR)
    alignment: int | None = prop(I64_ATTR, default=None)
    inalloca: bool = prop(UNIT_ATTR, default=False)
    result: Value[PointerType] = result(POINTER, name="res", effects=[ALLOCATE])

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"arraySize": I64}

    @classmethod
    def build(cls, size: ValueLike, elem_type: Type, type: Type = PTR, **keywords: Any) -> Alloca:
        return cls(size, elem_type, result_types=[type], **keywords)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        memory_syntax.parse_alloca(p, state)

    def print(self, p: OpPrinter) -> None:
        memory_syntax.print_alloca(p, self)

    def verify_signature(self) -> None:
        if isinstance(self.elem_type, TargetType) and not self.elem_type.can_be_in_memory:
            raise self.error("this target extension type cannot be used in alloca")

    def promotable_slots(self) -> list[Slot]:
        block = self.parent_block
        return [Slot(self.result, self.elem_type)] if block is not None and block.is_entry else []

    def initial_value(self, slot: Slot) -> Operation:
        return Undef(result_types=[slot.type])


class GEP(
    Op,
    SlotBystander,
    name="llvm.getelementptr",
    traits=(
        REPEATABLE_SYNTAX,
        PURE,
    ),
    syntax="""($noWrapFlags^)? $base `[` custom<Indices>($dynamicIndices, $rawConstantIndices) `]` attr-dict
        `:` functional-type(operands, results) `,` $elem_type""",
):
    """The address of an element. The first index counts values of `elem_type`; the others lead into it."""

    base: Operand[Type] = operand(POINTERS)
    dynamic_indices: VariadicOperand[Type] = operand(INTEGERS, variadic=True, name="dynamicIndices")
    constant_indices: Sequence[int] = prop(DENSE_I32_ARRAY_ATTR, name="rawConstantIndices")
    elem_type: Type = prop(TYPE_ATTR)
    no_wrap: frozenset[str] = prop(GEP_FLAGS_PROPERTY, default=NO_FLAGS, name="noWrapFlags")
    result: Value[Type] = result(POINTERS, name="res")

    @classmethod
    def build(
        cls,
        base: ValueLike,
        elem_type: Type,
        indices: Sequence[IndexLike],
        type: Type | None = None,
        **keywords: Any,
    ) -> GEP:
        """`type` is that of the result, if not that of `base`. Give `no_wrap="inbounds"` for that promise."""
        path = as_indices(indices)
        constant = [index if isinstance(index, int) else DYNAMIC_INDEX for index in path]
        return cls(base, values_of(path), constant, elem_type, result_types=[type or as_value(base).type], **keywords)

    @property
    def indices(self) -> list[int | Value]:
        dynamic = iter(self.dynamic_indices)
        return [next(dynamic) if index == DYNAMIC_INDEX else index for index in self.constant_indices]

    @staticmethod
    def parse_indices(p: OpParser) -> tuple[list[OperandName], list[int]]:
        return memory_syntax.parse_indices(p)

    @staticmethod
    def print_indices(p: OpPrinter, op: GEP, *parts: object) -> None:
        memory_syntax.print_indices(p, op.constant_indices, op.dynamic_indices)

    def verify_signature(self) -> None:
        indices = self.constant_indices
        if indices.count(DYNAMIC_INDEX) != len(self.dynamic_indices):
            raise self.error("expected as many dynamic indices as specified in 'rawConstantIndices'")
        if self.no_wrap == {"inbounds_flag"}:
            raise self.error("'inbounds_flag' cannot be used directly.")
        type = self.elem_type
        for at, index in enumerate(indices[1:], 1):
            if isinstance(type, ArrayType | VectorType):
                type = type.element_type
            elif not isinstance(type, StructType):
                raise self.error(f"type '{type}' cannot be indexed (index #{at})")
            elif index == DYNAMIC_INDEX:
                raise self.error(f"expected index {at} indexing a struct to be constant")
            elif not 0 <= index < len(type.body):
                raise self.error(f"index {at} indexing a struct is out of bounds")
            else:
                type = type.body[index]


def _verify_dereferenceable(op: MaybeDereferenceable) -> None:
    if op.dereferenceable is not None and not isinstance(op.result.type, PointerType):
        raise op.error("expected op to return a single LLVM pointer type")


class MaybeDereferenceable(Op, traits=(Trait("Dereferenceable", verify=_verify_dereferenceable, signature_only=True),)):
    dereferenceable: DereferenceableAttr | None = prop(DereferenceableAttr, default=None, kw_only=True)


class MemoryAccess(Op):
    access_groups: Sequence[AccessGroupAttr] | None = prop(ACCESS_GROUPS, default=None, kw_only=True)
    alias_scopes: Sequence[AliasScopeAttr] | None = prop(ALIAS_SCOPES, default=None, kw_only=True)
    noalias_scopes: Sequence[AliasScopeAttr] | None = prop(ALIAS_SCOPES, default=None, kw_only=True)
    tbaa: Sequence[TBAATagAttr] | None = prop(TBAA_TAGS, default=None, kw_only=True)


class PointerAccess(MemoryAccess):
    alignment: int | None = prop(I64_ATTR, default=None, kw_only=True)
    volatile: bool = prop(UNIT_ATTR, default=False, name="volatile_", kw_only=True)
    syncscope: str | None = prop(STRING_ATTR, default=None, kw_only=True)


def _can_be_atomic(type: Type) -> bool:
    if isinstance(type, IntegerType) or is_float(type):
        width: int = getattr(type, "width", 0)
        return width >= 8 and width.bit_count() == 1
    return isinstance(type, PointerType)


def _is_odd_pointer(type: Type, op: Operation) -> bool:
    """Whether it is a pointer that the layout makes unfit for atomics. No signature shows that."""
    return isinstance(type, PointerType) and not _can_be_atomic(IntegerType(DataLayout.at(op).bit_width(type)))


_NOT_ATOMIC: Final = IntegerAttr(0)


class LoadOrStore(PointerAccess, SlotAccess, traits=(EFFECTS_FOLLOW_PROPERTIES,)):
    nontemporal: bool = prop(UNIT_ATTR, default=False, kw_only=True)
    invariant_group: bool = prop(UNIT_ATTR, default=False, name="invariantGroup", kw_only=True)
    ordering: str = prop(ORDERING_ATTR, default="not_atomic", kw_only=True)

    def is_plain_access(self) -> bool:
        return not self.volatile

    def _effects(self, own: Effect) -> list[Effect]:
        """A volatile or ordered access also orders all others."""
        return [own, Effect(WRITE), Effect(READ)] if self.volatile or self.ordering not in _WEAK_ORDERINGS else [own]

    def verify(self) -> None:
        if attribute_of(self, "ordering") is not _NOT_ATOMIC and self.ordering != "not_atomic":
            type = (self.results or self.operands)[0].type
            if _is_odd_pointer(type, self):
                raise self.error(f"unsupported type '{type}' for atomic access")

    def _verify_atomic(self, type: Type, one_way: str) -> None:
        if self.ordering == "not_atomic":
            if self.syncscope is not None:
                raise self.error("expected syncscope to be null for non-atomic access")
        elif not _can_be_atomic(type):
            raise self.error(f"unsupported type '{type}' for atomic access")
        elif self.ordering in (one_way, "acq_rel"):
            raise self.error(f"unsupported ordering '{self.ordering}'")
        elif self.alignment is None:
            raise self.error("expected alignment for atomic access")


class Load(
    LoadOrStore,
    MaybeDereferenceable,
    name="llvm.load",
    syntax=f"""(`volatile` $volatile_^)? $addr {_ATOMIC} (`invariant` $invariant^)?
        (`invariant_group` $invariantGroup^)? (`dereferenceable` `` $dereferenceable^)?
        attr-dict `:` qualified(type($addr)) `->` type($res)""",
):
    """Reads a value from memory."""

    addr: Operand[PointerType] = operand(POINTER)
    invariant: bool = prop(UNIT_ATTR, default=False, kw_only=True)
    result: Value[Type] = result(SIZED, name="res")

    @classmethod
    def build(cls, addr: ValueLike, type: Type, **keywords: Any) -> Load:
        return cls(addr, result_types=[type], **keywords)

    def effects(self) -> list[Effect]:
        return self._effects(Effect(READ, self.addr))

    def verify_signature(self) -> None:
        self._verify_atomic(self.result.type, "release")

    def can_promote(self, slot: Slot) -> bool:
        return not self.volatile and fits_in(self.result.type, slot.type, self)

    def loaded_values(self, slot: Slot, held: Value) -> Sequence[Value]:
        return [read_part(held, self.result.type, self)]


class Store(
    LoadOrStore,
    name="llvm.store",
    syntax=f"""(`volatile` $volatile_^)? $value `,` $addr {_ATOMIC} (`invariant_group` $invariantGroup^)?
        attr-dict `:` type($value) `,` qualified(type($addr))""",
):
    """Writes a value to memory."""

    value: Operand[Type] = operand(SIZED)
    addr: Operand[PointerType] = operand(POINTER)

    def effects(self) -> list[Effect]:
        return self._effects(Effect(WRITE, self.addr))

    def verify_signature(self) -> None:
        self._verify_atomic(self.value.type, "acquire")

    def can_promote(self, slot: Slot) -> bool:
        return not self.volatile and self.value is not slot.pointer and fits_in(self.value.type, slot.type, self)

    def reads_slot(self, slot: Slot) -> bool:
        return not fits_in(slot.type, self.value.type, self)

    def stored_value(self, slot: Slot, held: Value) -> Value:
        return write_part(held, self.value, self)


_UPDATED: Final = any_of(FLOAT, POINTER, SIGNLESS_INTEGER, FIXED_VECTOR)
_EXCHANGED: Final = any_of(SIGNLESS_INTEGER, POINTER)


class AtomicRMW(
    PointerAccess,
    name="llvm.atomicrmw",
    traits=(types_match_with("result #0 and operand #1 have the same type", "val", "res", lambda type: type),),
    syntax=f"""(`volatile` $volatile_^)? $bin_op $ptr `,` $val {_SYNC_SCOPE} $ordering attr-dict
        `:` qualified(type($ptr)) `,` type($val)""",
):
    """Updates a value in memory in one step, and gives the old one."""

    bin_op: str = prop(enum_attr(ATOMIC_BIN_OP))
    ptr: Operand[PointerType] = operand(POINTER)
    value: Operand[Type] = operand(_UPDATED, name="val")
    ordering: str = prop(ORDERING_ATTR)
    result: Value[Type] = result(_UPDATED, name="res")

    def verify_signature(self) -> None:
        type = self.value.type
        if self.bin_op == "xchg":
            if not _can_be_atomic(type):
                raise self.error("unexpected LLVM IR type for 'xchg' bin_op")
        elif not self.bin_op.startswith("f"):
            if not isinstance(type, IntegerType) or type.width not in (8, 16, 32, 64):
                raise self.error("expected LLVM IR integer type")
        elif isinstance(type, VectorType) and is_vector(type):
            if not is_float(type.element_type):
                raise self.error("expected LLVM IR floating point type for vector element")
        elif not is_float(type):
            raise self.error("expected LLVM IR floating point type")
        if self.ordering in _WEAK_ORDERINGS:
            raise self.error("expected at least 'monotonic' ordering")

    def verify(self) -> None:
        if _is_odd_pointer(self.value.type, self):
            raise self.error("unexpected LLVM IR type for 'xchg' bin_op")


class CmpXchg(
    PointerAccess,
    name="llvm.cmpxchg",
    traits=(
        types_match_with("operand #1 and operand #2 have the same type", "val", "cmp", lambda type: type),
        types_match_with(
            "result #0 has an LLVM struct type consisting of the type of operand #2 and a bool",
            "val",
            "res",
            lambda type: StructType([type, I1]),
        ),
    ),
    syntax=f"""(`weak` $weak^)? (`volatile` $volatile_^)? $ptr `,` $cmp `,` $val {_SYNC_SCOPE}
        $success_ordering $failure_ordering attr-dict `:` qualified(type($ptr)) `,` type($val)""",
):
    """Writes `value` if memory holds `expected`, in one step. Gives the old value, and whether it wrote."""

    ptr: Operand[PointerType] = operand(POINTER)
    expected: Operand[Type] = operand(_EXCHANGED, name="cmp")
    value: Operand[Type] = operand(_EXCHANGED, name="val")
    success_ordering: str = prop(ORDERING_ATTR)
    failure_ordering: str = prop(ORDERING_ATTR)
    weak: bool = prop(UNIT_ATTR, default=False)
    result: Value[StructType] = result(STRUCT, name="res")

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"val": known["cmp"]}

    def verify_signature(self) -> None:
        if not _can_be_atomic(self.value.type):
            raise self.error("unexpected LLVM IR type")
        if self.success_ordering in _WEAK_ORDERINGS or self.failure_ordering in _WEAK_ORDERINGS:
            raise self.error("ordering must be at least 'monotonic'")
        if self.failure_ordering in ("release", "acq_rel"):
            raise self.error("failure ordering cannot be 'release' or 'acq_rel'")

    def verify(self) -> None:
        if _is_odd_pointer(self.value.type, self):
            raise self.error("unexpected LLVM IR type")


class Fence(Op, name="llvm.fence", syntax=f"{_SYNC_SCOPE} $ordering attr-dict"):
    """Orders the accesses around it."""

    ordering: str = prop(ORDERING_ATTR)
    syncscope: str | None = prop(STRING_ATTR, default=None)

    def verify_signature(self) -> None:
        if self.ordering in (*_WEAK_ORDERINGS, "monotonic"):
            raise self.error("can be given only acquire, release, acq_rel, and seq_cst orderings")


class VaArg(Op, name="llvm.va_arg", syntax="$arg attr-dict `:` functional-type($arg, $res)"):
    """The next variadic argument of a list."""

    arg: Operand[PointerType] = operand(POINTER)
    result: Value[Type] = result(ANY, name="res")
