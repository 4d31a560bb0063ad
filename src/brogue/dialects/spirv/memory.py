"""Variables, pointers, loads and stores."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.analysis.symbols import SymbolTables
from brogue.declare import (
    FLAT_SYMBOL_REF_ATTR,
    I32_ATTR,
    PURE,
    STRING_ATTR,
    TYPE_ATTR,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    VariadicOperand,
    operand,
    prop,
    result,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.attributes import LinkageAttributesAttr, parse_attribute_of
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.constants import Constant, ReferenceOf, SpecConstant, SpecConstantComposite, integer_constant
from brogue.dialects.spirv.enums import MemoryAccessAttr, StorageClassAttr, parse_quoted, text_of
from brogue.dialects.spirv.kernels import Initializer
from brogue.dialects.spirv.quick_checks import check_once
from brogue.dialects.spirv.types import ArrayType, PointerType, StructType, is_composite, member_type
from brogue.interfaces.symbols import Symbol
from brogue.ir.attributes import IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.traits import INFERS_OMITTED_TYPES, REPEATABLE_SYNTAX
from brogue.ir.types import I32


def _parse_decorations_and_type(p: OpParser, state: OpState) -> PointerType:
    if p.accept("bind"):
        for name, before in (("descriptor_set", "("), ("binding", ",")):
            p.expect(before)
            state.attributes[name] = p.parse_attribute(I32)
        p.expect(")")
    elif p.accept("built_in"):
        p.expect("(")
        state.attributes["built_in"] = parse_attribute_of(p, StringAttr)
        p.expect(")")
    state.attributes.update(p.accept_attribute_dict())
    p.expect(":")
    start = p.start
    type = p.parse_type()
    if not isinstance(type, PointerType):
        raise p.error("expected spirv.ptr type", start)
    return type


def _print_decorations_and_type(p: OpPrinter, op: Operation, type: Type, elided: list[str]) -> None:
    group, binding, built_in = map(op.get_attribute, ("descriptor_set", "binding", "built_in"))
    if isinstance(group, IntegerAttr) and isinstance(binding, IntegerAttr):
        p.write(f" bind({group.signed}, {binding.signed})")
        elided += ["descriptor_set", "binding"]
    if isinstance(built_in, StringAttr):
        p.write(f" built_in({built_in})")
        elided.append("built_in")
    p.op_attributes(op, [*elided, "storage_class"])
    p.write(" : ")
    p.type(type)


def is_physical_pointer(type: Type) -> bool:
    return isinstance(type, PointerType) and type.storage_class == "PhysicalStorageBuffer"


class GlobalVariable(SpirvOp, Symbol, name="spirv.GlobalVariable", traits=(c.IN_MODULE,)):
    """A variable of a module; `type` is that of a pointer to it. Further decorations are attributes, in snake case."""

    IS_REGULAR = False
    type: PointerType = prop(TYPE_ATTR)
    sym_name: str = prop(STRING_ATTR)
    initializer: str | None = prop(FLAT_SYMBOL_REF_ATTR, default=None)
    location_: int | None = prop(I32_ATTR, default=None)
    binding: int | None = prop(I32_ATTR, default=None)
    descriptor_set: int | None = prop(I32_ATTR, default=None)
    built_in: str | None = prop(STRING_ATTR, default=None)
    linkage_attributes: LinkageAttributesAttr | None = prop(LinkageAttributesAttr, default=None)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["sym_name"] = StringAttr(p.parse_symbol_name())
        if p.accept("initializer"):
            p.expect("(")
            state.attributes["initializer"] = parse_attribute_of(p, SymbolRefAttr)
            p.expect(")")
        state.attributes["type"] = TypeAttr(_parse_decorations_and_type(p, state))

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.symbol_name(self.sym_name)
        if self.initializer is not None:
            p.write(f" initializer({SymbolRefAttr(self.initializer)})")
        _print_decorations_and_type(p, self, self.type, ["sym_name", "initializer", "type"])

    def verify(self) -> None:
        if not isinstance(self.type, PointerType):
            raise self.error("result must be of a !spv.ptr type")
        if self.type.storage_class in ("Generic", "Function"):
            raise self.error(f"storage class cannot be '{self.type.storage_class}'")

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        name = self.initializer
        allowed = SpecConstant | SpecConstantComposite | Initializer
        if name is not None and not isinstance(tables.lookup(self, name), allowed):
            raise self.error("initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op")


class AddressOf(
    SpirvOp,
    name="spirv.mlir.addressof",
    traits=(c.IN_FUNCTION_OR_INITIALIZER, PURE),
    syntax="$variable attr-dict `:` type($pointer)",
):
    """A pointer to a global variable."""

    IS_REGULAR = False
    variable: str = prop(FLAT_SYMBOL_REF_ATTR)
    result: Value[PointerType] = result(c.POINTER, name="pointer")

    def result_names(self) -> str:
        return f"{self.variable}_addr"

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        variable = tables.lookup(self, self.variable)
        if not isinstance(variable, GlobalVariable):
            raise self.error("expected spirv.GlobalVariable symbol")
        if variable.type is not self.result.type:
            raise self.error("result type mismatch with the referenced global variable's type")


class Variable(SpirvOp, name="spirv.Variable", traits=(REPEATABLE_SYNTAX,)):
    """A variable of a function."""

    storage_class: str = prop(StorageClassAttr)
    initializer: OptionalOperand[Type] = operand(default=None)
    result: Value[PointerType] = result(c.POINTER, name="pointer")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        names = []
        if p.accept("init"):
            p.expect("(")
            names.append(p.parse_operand())
            p.expect(")")
        type = _parse_decorations_and_type(p, state)
        state.operands, state.result_types = p.resolve_all(names, type.pointee), [type]
        state.attributes["storage_class"] = StorageClassAttr(type.storage_class)

    def print(self, p: OpPrinter) -> None:
        if self.initializer is not None:
            p.write(" init(")
            p.operand(self.initializer)
            p.write(")")
        _print_decorations_and_type(p, self, self.result.type, [])

    def verify(self) -> None:
        if self.storage_class != "Function":
            message = "can only be used to model function-level variables."
            raise self.error(f"{message} Use spirv.GlobalVariable for module-level variables.")
        if self.result.type.storage_class != "Function":
            raise self.error("storage class must match result pointer's storage class")
        if self.initializer is not None and not isinstance(self.initializer.op, Constant | ReferenceOf | AddressOf):
            raise self.error("initializer must be the result of a constant or spirv.GlobalVariable op")
        for name in ("descriptor_set", "binding", "built_in"):
            if name in self.attributes:
                raise self.error(f"cannot have '{name}' attribute (only allowed in spirv.GlobalVariable)")
        held = self.result.type.pointee
        if is_physical_pointer(held.element_type if isinstance(held, ArrayType) else held):
            count = len([name for name in ("aliased_pointer", "restrict_pointer") if name in self.attributes])
            start = " with physical buffer pointer must"
            if count == 0:
                raise self.error(f"{start} be decorated either 'AliasedPointer' or 'RestrictPointer'")
            if count == 2:
                raise self.error(f"{start} have exactly one aliasing decoration")


class _Chain(SpirvOp, traits=(INFERS_OMITTED_TYPES, PURE)):
    base_ptr: Operand[PointerType] = operand(c.POINTER)

    def _pointer_to_member(self: Any) -> PointerType:
        base = self.base_ptr.type
        if not isinstance(base, PointerType):
            raise self.error(f"expected a pointer to composite type, but provided '{base}'")
        type, index = base.pointee, 0
        for value in self.indices:
            fault = ""
            if not is_composite(type):
                fault = f"op cannot extract from non-composite type '{type}' with index {index}"
            elif not isinstance(type, StructType):
                index = 0
            elif value.op is None:
                fault = "op index must be an integer spirv.Constant to access element of spirv.struct"
            elif (known := integer_constant(value)) is None:
                fault = "index must be an integer spirv.Constant to access element of spirv.struct"
                fault += f", but provided {value.op.name}"
            elif not 0 <= (index := known) < len(type.members):
                fault = f"op index {index} out of bounds for '{type}'"
            if fault:
                raise self.error(f"'spirv.AccessChain' {fault}", named=False)
            type = member_type(type, index)
        return PointerType(type, base.storage_class)

    def infer_types(self) -> Sequence[Type]:
        return self.result_types or [self._pointer_to_member()]

    def verify(self) -> None:
        check_once(self, _Chain._check_result)

    def _check_result(self) -> None:
        wanted = self._pointer_to_member()
        if wanted is not self.result.type:
            raise self.error(f"invalid result type: expected '{wanted}', but provided '{self.result.type}'")


class AccessChain(
    _Chain,
    name="spirv.AccessChain",
    syntax="$base_ptr `[` $indices `]` attr-dict `:` type($base_ptr) `,` type($indices) `->` type(results)",
):
    """A pointer to a member of a composite."""

    indices: VariadicOperand[Type] = operand(c.INTEGER, variadic=True)
    result: Value[PointerType] = result(c.POINTER, name="component_ptr")


family(
    "PtrAccessChain InBoundsPtrAccessChain",
    _Chain,
    syntax="$base_ptr `[` $element ($indices^)? `]` attr-dict `:` type($base_ptr) `,` type($element)"
    " (`,` type($indices)^)? `->` type($result)",
    element=operand(c.INTEGER),
    indices=operand(c.INTEGER, default=()),
    result=result(c.POINTER),
)


def _parse_access(p: OpParser, state: OpState, prefix: str = "") -> None:
    if p.accept("["):
        access = state.attributes[f"{prefix}memory_access"] = parse_quoted(p, MemoryAccessAttr)
        if "Aligned" in access.value:
            p.expect(",")
            state.attributes[f"{prefix}alignment"] = p.parse_attribute(I32)
        p.expect("]")


def _print_access(p: OpPrinter, op: Operation, prefix: str = "") -> None:
    access, alignment = op.get_attribute(f"{prefix}memory_access"), op.get_attribute(f"{prefix}alignment")
    if access is not None:
        p.write(f' ["{text_of(access)}"' + (f", {alignment.unsigned}]" if isinstance(alignment, IntegerAttr) else "]"))


def _verify_access(op: Operation, access: frozenset[str] | None, alignment: int | None) -> None:
    if access is not None and "Aligned" in access:
        if alignment is None:
            raise op.error("missing alignment value")
    elif alignment is not None:
        kind = "without aligned" if access is None else "with non-aligned"
        raise op.error(f"invalid alignment specification {kind} memory access specification")


_ACCESS_NAMES = ("storage_class", "memory_access", "alignment", "source_memory_access", "source_alignment")


class Load(SpirvOp, name="spirv.Load", traits=(INFERS_OMITTED_TYPES, REPEATABLE_SYNTAX)):
    """Reads through a pointer."""

    ptr: Operand[PointerType] = operand(c.POINTER)
    memory_access: frozenset[str] | None = prop(MemoryAccessAttr, default=None)
    alignment: int | None = prop(c.ALIGNMENT_ATTR, default=None)
    result: Value[Type] = result(c.ANY, name="value")

    def infer_types(self) -> Sequence[Type]:
        return self.result_types or [getattr(self.ptr.type, "pointee", self.ptr.type)]

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        storage_class = parse_quoted(p, StorageClassAttr).value
        pointer = p.parse_operand()
        _parse_access(p, state)
        state.attributes.update(p.accept_attribute_dict())
        type = p.parse_colon_type()
        state.operands, state.result_types = [p.resolve(pointer, PointerType(type, storage_class))], [type]

    def print(self, p: OpPrinter) -> None:
        p.write(f' "{self.ptr.type.storage_class}" ')
        p.operand(self.ptr)
        _print_access(p, self)
        p.op_attributes(self, _ACCESS_NAMES[:3])
        p.write(" : ")
        p.type(self.result.type)

    def verify_signature(self) -> None:
        if self.result.type is not self.ptr.type.pointee:
            raise self.error("mismatch in result type and pointer type")
        _verify_access(self, self.memory_access, self.alignment)


class Store(SpirvOp, name="spirv.Store", traits=(REPEATABLE_SYNTAX,)):
    """Writes through a pointer."""

    ptr: Operand[PointerType] = operand(c.POINTER)
    value: Operand[Type] = operand(c.ANY)
    memory_access: frozenset[str] | None = prop(MemoryAccessAttr, default=None)
    alignment: int | None = prop(c.ALIGNMENT_ATTR, default=None)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        storage_class = parse_quoted(p, StorageClassAttr).value
        start = p.start
        names = p.parse_operands()
        if len(names) != 2:
            raise p.error("expected 2 operands" if names else "expected SSA operand", start)
        _parse_access(p, state)
        type = p.parse_colon_type()
        state.attributes.update(p.accept_attribute_dict())
        state.operands = p.resolve_all(names, [PointerType(type, storage_class), type])

    def print(self, p: OpPrinter) -> None:
        p.write(f' "{self.ptr.type.storage_class}" ')
        p.operands(self.operands)
        _print_access(p, self)
        p.write(" : ")
        p.type(self.value.type)
        p.op_attributes(self, _ACCESS_NAMES[:3])

    def verify_signature(self) -> None:
        if self.value.type is not self.ptr.type.pointee:
            raise self.error("mismatch in result type and pointer type")
        _verify_access(self, self.memory_access, self.alignment)


class CopyMemory(SpirvOp, name="spirv.CopyMemory"):
    """Copies what one pointer points to through another."""

    target: Operand[PointerType] = operand(c.POINTER)
    source: Operand[PointerType] = operand(c.POINTER)
    memory_access: frozenset[str] | None = prop(MemoryAccessAttr, default=None)
    alignment: int | None = prop(c.ALIGNMENT_ATTR, default=None)
    source_memory_access: frozenset[str] | None = prop(MemoryAccessAttr, default=None)
    source_alignment: int | None = prop(c.ALIGNMENT_ATTR, default=None)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        target = parse_quoted(p, StorageClassAttr).value, p.parse_operand()
        p.expect(",")
        source = parse_quoted(p, StorageClassAttr).value, p.parse_operand()
        _parse_access(p, state)
        if p.accept(","):
            _parse_access(p, state, "source_")
        state.attributes.update(p.accept_attribute_dict())
        type = p.parse_colon_type()
        state.attributes.update(p.accept_attribute_dict())
        state.operands = [p.resolve(name, PointerType(type, storage_class)) for storage_class, name in (target, source)]

    def print(self, p: OpPrinter) -> None:
        for before, pointer in ((" ", self.target), (", ", self.source)):
            p.write(f'{before} "{pointer.type.storage_class}" ')
            p.operand(pointer)
        _print_access(p, self)
        p.write(", ")
        # As in MLIR, one access is shown for both sides; SPIR-V gives it that meaning too.
        _print_access(p, self, "" if self.source_memory_access is None else "source_")
        p.op_attributes(self, _ACCESS_NAMES)
        p.write(" : ")
        p.type(self.target.type.pointee)

    def verify_signature(self) -> None:
        if self.target.type.pointee is not self.source.type.pointee:
            raise self.error("both operands must be pointers to the same type")
        _verify_access(self, self.memory_access, self.alignment)
        _verify_access(self, self.source_memory_access, self.source_alignment)
