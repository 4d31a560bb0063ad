"""Globals, aliases and indirect functions, and the ops that take the address of a symbol."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.analysis.symbols import SymbolTables
from brogue.declare import (
    ANY_ATTR,
    ARRAY_ATTR,
    CONSTANT_LIKE,
    FLAT_SYMBOL_REF_ATTR,
    I32_ATTR,
    I64_ATTR,
    ISOLATED_FROM_ABOVE,
    PURE,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    SYMBOL_REF_ATTR,
    TYPE_ATTR,
    UNIT_ATTR,
    Op,
    OpParser,
    OpPrinter,
    OpState,
    array_attr,
    implicit_terminator,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.llvm.attributes import LINKAGE_ATTR, BlockAddressAttr, DSOLocalEquivalentAttr
from brogue.dialects.llvm.constants import string_type
from brogue.dialects.llvm.constraints import POINTER
from brogue.dialects.llvm.debug_info import DIGlobalVariableExpressionAttr
from brogue.dialects.llvm.enums import UNNAMED_ADDR_ATTR, VISIBILITY_ATTR
from brogue.dialects.llvm.functions import BlockTag, Func
from brogue.dialects.llvm.symbols import Linked, parse_case, parse_comdat, print_comdat, print_words, verify_comdat
from brogue.dialects.llvm.types import (
    PTR,
    ArrayType,
    LabelType,
    MetadataType,
    PointerType,
    TargetType,
    TokenType,
    VoidType,
    is_compatible_outer,
)
from brogue.interfaces.symbols import Symbol
from brogue.ir.attributes import UNIT, ArrayAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.core import Region, Value
from brogue.ir.effects import own_effects
from brogue.ir.elements import ElementsAttr
from brogue.ir.term import Attribute, Type

_ADDRESS_SPACE: Final = I32_ATTR.where(lambda space: space.value >= 0, "whose value is non-negative")
_EXPRESSIONS: Final = array_attr(DIGlobalVariableExpressionAttr, "an array of variable expressions")
_PREFIX: Final = ("linkage", "visibility_", "thread_local_", "unnamed_addr", "sym_name")
_DEFINING_LINKAGES: Final = ("private", "internal", "linkonce", "weak", "linkonce_odr", "weak_odr")


def _can_be_global(type: Type) -> bool:
    return is_compatible_outer(type) and not isinstance(type, VoidType | TokenType | MetadataType | LabelType)


def is_zero(value: Attribute) -> bool:
    if isinstance(value, IntegerAttr | FloatAttr):
        return value.value == 0
    if isinstance(value, ElementsAttr):
        return all(is_zero(value.element(index)) for index in range(1 if value.is_splat else value.num_elements))
    return isinstance(value, ArrayAttr) and all(map(is_zero, value))


class Initialized(Linked, traits=(ISOLATED_FROM_ABOVE, implicit_terminator("llvm.return"))):
    """A symbol whose value a region of constants may give."""

    sym_name: str = prop(STRING_ATTR)
    linkage: str = prop(LINKAGE_ATTR, kw_only=True)
    thread_local: bool = prop(UNIT_ATTR, default=False, name="thread_local_", kw_only=True)
    unnamed_addr: str | None = prop(UNNAMED_ADDR_ATTR, default=None, kw_only=True)

    @staticmethod
    def _parse_prefix(p: OpParser, attributes: dict[str, Attribute]) -> None:
        attributes["linkage"] = parse_case(p, LINKAGE_ATTR)
        attributes["visibility_"] = parse_case(p, VISIBILITY_ATTR)
        if p.accept("thread_local"):
            attributes["thread_local_"] = UNIT
        attributes["unnamed_addr"] = parse_case(p, UNNAMED_ADDR_ATTR)

    def _print_name(self, p: OpPrinter, last: str = "") -> None:
        print_words(
            p,
            self.linkage,
            self.linker_visibility,
            "thread_local" if self.thread_local else "",
            self.unnamed_addr,
            last,
        )
        p.symbol_name(self.sym_name)

    @staticmethod
    def _parse_type(p: OpParser) -> Type | None:
        types = p.parse_type_list() if p.accept(":") else []
        if len(types) > 1:
            raise p.error("expected zero or one type", p.name_start)
        return types[0] if types else None

    def _initial_type(self) -> Type:
        types = self.regions[0].entry.terminator.operand_types
        if not types:
            raise self.error("initializer region cannot return void")
        return types[0]

    def _forbid_effects(self, message: str) -> None:
        for op in self.regions[0].entry:
            if own_effects(op) != []:
                raise op.error(message, named=False)


class Global(Initialized, Symbol, name="llvm.mlir.global"):
    """A variable or constant of the program. Its first value is `value` or what `initializer` returns, if any."""

    global_type: Type = prop(TYPE_ATTR)
    value: Attribute | None = prop(ANY_ATTR, default=None)
    constant: bool = prop(UNIT_ATTR, default=False)
    externally_initialized: bool = prop(UNIT_ATTR, default=False)
    alignment: int | None = prop(I64_ATTR, default=None)
    addr_space: int = prop(_ADDRESS_SPACE, default=0)
    section: str | None = prop(STRING_ATTR, default=None)
    comdat: SymbolRefAttr | None = prop(SYMBOL_REF_ATTR, default=None)
    dbg_exprs: Sequence[DIGlobalVariableExpressionAttr] | None = prop(_EXPRESSIONS, default=None)
    target_specific_attrs: Sequence[Attribute] | None = prop(ARRAY_ATTR, default=None)
    initializer: Region = region()

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        attributes = state.attributes
        cls._parse_prefix(p, attributes)
        if p.accept("constant"):
            attributes["constant"] = UNIT
        attributes["sym_name"] = StringAttr(p.parse_symbol_name())
        p.expect("(")
        value = None
        if not p.accept(")"):
            value = attributes["value"] = p.parse_attribute()
            p.expect(")")
        attributes |= parse_comdat(p) | p.accept_attribute_dict()
        type = cls._parse_type(p)
        if type is not None:
            state.regions = [p.accept_region() or Region()]
        elif isinstance(value, StringAttr):
            type = string_type(value.value)
        else:
            raise p.error("type can only be omitted for string globals", p.name_start)
        attributes["global_type"] = TypeAttr(type)

    def print(self, p: OpPrinter) -> None:
        self._print_name(p, "constant" if self.constant else "")
        p.write("(")
        if self.value is not None:
            p.attribute(self.value)
        p.write(")")
        print_comdat(p, self.comdat)
        p.op_attributes(self, (*_PREFIX, "global_type", "constant", "value", "comdat"))
        if isinstance(self.value, StringAttr):
            return
        p.write(" : ")
        p.type(self.global_type)
        if not self.initializer.is_empty:
            p.write(" ")
            p.region(self.initializer, entry_arguments=False)

    def verify(self) -> None:
        type, value, parent = self.global_type, self.value, self.parent_op
        if not _can_be_global(type):
            raise self.error("expects type to be a valid element type for an LLVM global")
        if parent is not None and not (parent.spec.is_symbol_table and parent.spec.is_isolated):
            raise self.error("must appear at the module level")
        if isinstance(value, StringAttr) and type is not string_type(value.value):
            raise self.error("requires an i8 array type of the length equal to that of the string attribute")
        if isinstance(type, TargetType) and not type.can_be_global:
            raise self.error("this target extension type cannot be used in a global")
        if isinstance(type, TargetType) and value is not None:
            raise self.error("global with target extension type can only be initialized with zero-initializer")
        if self.linkage == "common" and value is not None and not is_zero(value):
            raise self.error("expected zero value for 'common' linkage")
        if self.linkage == "appending" and not isinstance(type, ArrayType):
            raise self.error("expected array type for 'appending' linkage")
        if self.alignment is not None and (self.alignment % (1 << 64)).bit_count() != 1:
            raise self.error("alignment attribute is not a power of 2", named=False)

    def verify_regions(self) -> None:
        if self.initializer.is_empty:
            return
        if self._initial_type() is not self.global_type:
            message = (
                f"initializer region type '{self._initial_type()}' does not match global type '{self.global_type}'"
            )
            raise self.error(message)
        self._forbid_effects("ops with side effects not allowed in global initializers")
        if self.value is not None:
            raise self.error("cannot have both initializer value and region")

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        verify_comdat(self, self.comdat, tables)


class Alias(Initialized, Symbol, name="llvm.mlir.alias"):
    """Another name for the address that `initializer` returns."""

    alias_type: Type = prop(TYPE_ATTR)
    initializer: Region = region(sized_region(1))

    @property
    def addr_space(self) -> int:
        return getattr(self._initial_type(), "address_space", 0)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        cls._parse_prefix(p, state.attributes)
        state.attributes["sym_name"] = StringAttr(p.parse_symbol_name())
        state.attributes |= p.accept_attribute_dict()
        type = cls._parse_type(p)
        if type is None:
            raise p.expected("expected ':'")
        state.attributes["alias_type"] = TypeAttr(type)
        state.regions = [p.parse_region()]

    def print(self, p: OpPrinter) -> None:
        self._print_name(p)
        p.op_attributes(self, (*_PREFIX, "alias_type"))
        p.write(" : ")
        p.type(self.alias_type)
        p.write(" ")
        p.region(self.initializer, entry_arguments=False)

    def verify_signature(self) -> None:
        if not _can_be_global(self.alias_type):
            raise self.error("expects type to be a valid element type for an LLVM global alias")
        if self.linkage not in (*_DEFINING_LINKAGES, "external", "available_externally"):
            options = f"{', '.join(_DEFINING_LINKAGES)}, external or available_externally"
            raise self.error(f"'{self.linkage}' linkage not supported in aliases, available options: {options}")

    def verify_regions(self) -> None:
        types = self.initializer.entry.terminator.operand_types
        if not types or not isinstance(types[0], PointerType):
            raise self.error("initializer region must always return a pointer")
        self._forbid_effects("ops with side effects are not allowed in alias initializers")


class IFunc(
    Linked,
    Symbol,
    name="llvm.mlir.ifunc",
    traits=(ISOLATED_FROM_ABOVE,),
    syntax="""custom<Linkage>($linkage) ($visibility_^)? ($unnamed_addr^)? $sym_name
        `:` $i_func_type `,` $resolver_type $resolver attr-dict""",
):
    """A function whose address `resolver` returns when the program is loaded."""

    sym_name: str = prop(SYMBOL_NAME_ATTR)
    i_func_type: Type = prop(TYPE_ATTR)
    resolver: str = prop(FLAT_SYMBOL_REF_ATTR)
    resolver_type: Type = prop(TYPE_ATTR)
    linkage: str = prop(LINKAGE_ATTR)
    addr_space: int = prop(_ADDRESS_SPACE, default=0, name="address_space")
    unnamed_addr: str = prop(UNNAMED_ADDR_ATTR, default="")

    @staticmethod
    def parse_linkage(p: OpParser) -> Any:
        return parse_case(p, LINKAGE_ATTR)

    @staticmethod
    def print_linkage(p: OpPrinter, op: Op, linkage: str) -> None:
        p.write(linkage)

    def verify_signature(self) -> None:
        if self.linkage not in (*_DEFINING_LINKAGES, "external"):
            options = f"{', '.join(_DEFINING_LINKAGES)}, or external linkage"
            raise self.error(f"'{self.linkage}' linkage not supported in ifuncs, available options: {options}")

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        resolver, seen = tables.lookup(self, self.resolver), set()
        while isinstance(resolver, Alias) and resolver not in seen:
            seen.add(resolver)
            address = resolver.initializer.entry.terminator.operands[0].op
            if not isinstance(address, AddressOf):
                return  # an expression, which only LLVM can see through
            resolver = tables.lookup(self, address.global_name)
        if not isinstance(resolver, Func):
            raise self.error("must have a function resolver")
        if resolver.is_external or resolver.linkage == "available_externally":
            raise self.error("resolver must be a definition")
        if not isinstance(resolver.function_type.return_type, PointerType):
            raise self.error("resolver must return a pointer")
        if self.resolver_type is not PointerType(self.addr_space):
            raise self.error("resolver has incorrect type")


class Address(Op, traits=(PURE, CONSTANT_LIKE)):
    result: Value[PointerType] = result(POINTER, name="res")


class AddressOf(Address, name="llvm.mlir.addressof", syntax="$global_name attr-dict `:` qualified(type($res))"):
    """A pointer to a global, an alias or a function."""

    global_name: str = prop(FLAT_SYMBOL_REF_ATTR)

    @classmethod
    def build(cls, name: str, type: Type = PTR, **keywords: Any) -> AddressOf:
        return cls(name, result_types=[type], **keywords)

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        symbol = tables.lookup(self, self.global_name)
        if not isinstance(symbol, Linked):
            kinds = "'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'"
            raise self.error(f"must reference a global defined by {kinds}")
        if isinstance(symbol, Global | Alias) and symbol.addr_space != self.result.type.address_space:
            raise self.error("pointer address space must match address space of the referenced global or alias")


class DSOLocalEquivalent(
    Address, name="llvm.dso_local_equivalent", syntax="$function_name attr-dict `:` qualified(type($res))"
):
    """A pointer to a function of this shared object that does what the named one does."""

    function_name: str = prop(FLAT_SYMBOL_REF_ATTR)

    @property
    def constant_value(self) -> Attribute:
        return DSOLocalEquivalentAttr(SymbolRefAttr(self.function_name))

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        symbol = tables.lookup(self, self.function_name)
        if not isinstance(symbol, Func | Alias):
            raise self.error("must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'")
        for address in symbol.walk(AddressOf) if isinstance(symbol, Alias) else ():
            if isinstance(tables.lookup(self, address.global_name), Global):
                raise self.error("must reference an alias to a function")
        if symbol.linkage == "extern_weak":
            raise self.error("target function with 'extern_weak' linkage not allowed")


class BlockAddress(Address, name="llvm.blockaddress", syntax="$block_addr attr-dict `:` qualified(type($res))"):
    """The address of a tagged block, for `llvm.indirectbr`."""

    block_addr: BlockAddressAttr = prop(BlockAddressAttr)

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        function = tables.lookup(self, self.block_addr.function)
        if not isinstance(function, Func) or all(op.tag is not self.block_addr.tag for op in function.walk(BlockTag)):
            raise self.error("expects an existing block label target in the referenced function")
