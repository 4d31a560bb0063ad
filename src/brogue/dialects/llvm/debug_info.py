"""Debug information. DWARF's constants are given by name, such as `"DW_TAG_base_type"`, and flags as sets of names.

Attributes cannot form cycles. A type or a subprogram that refers to itself has a `rec_id`, and inside it stands
a copy that has only that id and `is_rec_self`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, Self, TypeVar

from brogue.declare import TermParser, TermPrinter
from brogue.dialects.llvm import dwarf, enums
from brogue.dialects.llvm.enums import NO_FLAGS
from brogue.dialects.llvm.records import DwarfName, Record, optional, required, several
from brogue.dialects.llvm.types import UINT32, UINT64
from brogue.ir.attributes import DistinctAttr
from brogue.ir.locations import FusedLoc, Location
from brogue.ir.term import Attribute

S = TypeVar("S")

_TAG: Final = DwarfName(dwarf.TAG)
_ENCODING: Final = DwarfName(dwarf.ENCODING)
_OPERATION: Final = DwarfName(dwarf.OPERATION)


class DINode(Attribute):
    """Anything that debug information describes."""


class DIScope(DINode):
    """What others may be declared in."""


class DILocalScope(DIScope):
    """A subprogram, or a block of one."""


class DIType(DIScope):
    """A type of the source language."""


class DIVariable(DINode):
    """A local or global variable."""


class DIExpressionElemAttr(Record, name="llvm.di_expression_elem"):
    """One operation of an expression."""

    opcode: str = required(_OPERATION)
    arguments: Sequence[int] = several(UINT64)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        opcode = _OPERATION.parse(p)
        arguments: list[int] = []
        if p.accept("("):
            while not arguments or p.accept(","):
                start = p.start
                name = p.accept_keyword() if arguments and opcode == "DW_OP_LLVM_convert" else None
                number = UINT64.accept(p) if name is None else dwarf.ENCODING.from_text(name)
                if number is None:
                    fault = f'encountered unknown attribute encoding "{name}"' if name else "expected integer operand"
                    raise p.error(fault, start)
                arguments.append(number)
            p.expect(")")
        return cls(opcode, arguments)

    def spelled_arguments(self) -> list[str]:
        words = [str(number) for number in self.arguments]
        if self.opcode == "DW_OP_LLVM_convert":
            words[1:] = [dwarf.ENCODING.to_text(number) or str(number) for number in self.arguments[1:]]
        return words

    def print(self, p: TermPrinter) -> None:
        p.write(f"{self.opcode}({', '.join(self.spelled_arguments())})" if self.arguments else self.opcode)


class DIExpressionAttr(Record, name="llvm.di_expression", syntax="`<` (`[` $operations^ `]`) : (``)? `>`"):
    """How a debugger computes a value or an address."""

    operations: Sequence[DIExpressionElemAttr] = several(DIExpressionElemAttr)


class DIFileAttr(Record, DIScope, name="llvm.di_file", aliased=True, syntax="`<` $name `in` $directory `>`"):
    """A source file."""

    name: str = required(str)
    directory: str = required(str)


class DICompileUnitAttr(Record, DIScope, name="llvm.di_compile_unit", aliased=True):
    """One run of a compiler."""

    id: DistinctAttr = required(DistinctAttr)
    source_language: str = required(DwarfName(dwarf.LANGUAGE))
    file: DIFileAttr = required(DIFileAttr)
    producer: str | None = optional(str)
    is_optimized: bool = required(bool)
    emission_kind: str = required(enums.EMISSION_KIND)
    name_table_kind: str = optional(enums.NAME_TABLE_KIND, "Default")
    split_debug_filename: str | None = optional(str)


class DINullTypeAttr(Record, DIType, name="llvm.di_null_type", aliased=True, syntax=""):
    """`void` as a result, or `...` as the last parameter."""


class DIBasicTypeAttr(Record, DIType, name="llvm.di_basic_type", aliased=True):
    """A number or another type without parts."""

    tag: str = optional(_TAG, "DW_TAG_null")
    name: str = required(str)
    size_in_bits: int = optional(UINT64, 0)
    encoding: str | None = optional(_ENCODING)


class DICompositeTypeAttr(Record, DIType, name="llvm.di_composite_type", aliased=True):
    """A struct, class, union, enumeration or array."""

    rec_id: DistinctAttr | None = optional(DistinctAttr)
    is_rec_self: bool = optional(bool, False)
    tag: str = optional(_TAG, "DW_TAG_null")
    name: str | None = optional(str)
    file: DIFileAttr | None = optional(DIFileAttr)
    line: int = optional(UINT32, 0)
    scope: DIScope | None = optional(DIScope)
    base_type: DIType | None = optional(DIType)
    flags: frozenset[str] = optional(enums.DI_FLAGS, NO_FLAGS)
    size_in_bits: int = optional(UINT64, 0)
    align_in_bits: int = optional(UINT64, 0)
    data_location: DIExpressionAttr | None = optional(DIExpressionAttr)
    rank: DIExpressionAttr | None = optional(DIExpressionAttr)
    allocated: DIExpressionAttr | None = optional(DIExpressionAttr)
    associated: DIExpressionAttr | None = optional(DIExpressionAttr)
    elements: Sequence[DINode] = several(DINode)


class DIDerivedTypeAttr(Record, DIType, name="llvm.di_derived_type", aliased=True):
    """A pointer, a qualified or renamed type, or a member."""

    tag: str = optional(_TAG, "DW_TAG_null")
    name: str | None = optional(str)
    base_type: DIType | None = optional(DIType)
    size_in_bits: int = optional(UINT64, 0)
    align_in_bits: int = optional(UINT32, 0)
    offset_in_bits: int = optional(UINT64, 0)
    dwarf_address_space: int | None = optional(UINT32)
    extra_data: DINode | None = optional(DINode)


class DIStringTypeAttr(Record, DIType, name="llvm.di_string_type", aliased=True):
    """A string of Fortran."""

    tag: str = optional(_TAG, "DW_TAG_null")
    name: str = required(str)
    size_in_bits: int = optional(UINT64, 0)
    align_in_bits: int = optional(UINT32, 0)
    string_length: DIVariable | None = optional(DIVariable)
    string_length_exp: DIExpressionAttr | None = optional(DIExpressionAttr)
    string_location_exp: DIExpressionAttr | None = optional(DIExpressionAttr)
    encoding: str | None = optional(_ENCODING)


class DISubroutineTypeAttr(Record, DIType, name="llvm.di_subroutine_type", aliased=True):
    """A signature: the result's type, then those of the parameters."""

    calling_convention: str | None = optional(DwarfName(dwarf.CONVENTION))
    types: Sequence[DIType] = several(DIType)


class DISubprogramAttr(Record, DILocalScope, name="llvm.di_subprogram", aliased=True):
    """A function. A definition has an `id`."""

    rec_id: DistinctAttr | None = optional(DistinctAttr)
    is_rec_self: bool = optional(bool, False)
    id: DistinctAttr | None = optional(DistinctAttr)
    compile_unit: DICompileUnitAttr | None = optional(DICompileUnitAttr)
    scope: DIScope | None = optional(DIScope)
    name: str | None = optional(str)
    linkage_name: str | None = optional(str)
    file: DIFileAttr | None = optional(DIFileAttr)
    line: int = optional(UINT32, 0)
    scope_line: int = optional(UINT32, 0)
    subprogram_flags: frozenset[str] = optional(enums.SUBPROGRAM_FLAGS, NO_FLAGS)
    type: DISubroutineTypeAttr | None = optional(DISubroutineTypeAttr)
    retained_nodes: Sequence[DINode] = several(DINode)
    annotations: Sequence[DINode] = several(DINode)


class DILexicalBlockAttr(Record, DILocalScope, name="llvm.di_lexical_block", aliased=True):
    """A block of statements."""

    scope: DIScope = required(DIScope)
    file: DIFileAttr | None = optional(DIFileAttr)
    line: int = optional(UINT32, 0)
    column: int = optional(UINT32, 0)


class DILexicalBlockFileAttr(Record, DILocalScope, name="llvm.di_lexical_block_file", aliased=True):
    """The part of a block that is in another file, or on another path through a line."""

    scope: DIScope = required(DIScope)
    file: DIFileAttr | None = optional(DIFileAttr)
    discriminator: int = required(UINT32)


class DILocalVariableAttr(Record, DIVariable, name="llvm.di_local_variable", aliased=True):
    """A variable of a function; with `arg`, the parameter of that number, counted from 1."""

    scope: DIScope = required(DIScope)
    name: str | None = optional(str)
    file: DIFileAttr | None = optional(DIFileAttr)
    line: int = optional(UINT32, 0)
    arg: int = optional(UINT32, 0)
    align_in_bits: int = optional(UINT32, 0)
    type: DIType | None = optional(DIType)
    flags: frozenset[str] = optional(enums.DI_FLAGS, NO_FLAGS)


class DIGlobalVariableAttr(Record, DIVariable, name="llvm.di_global_variable", aliased=True):
    """A variable that lasts as long as the program."""

    scope: DIScope | None = optional(DIScope)
    name: str | None = optional(str)
    linkage_name: str | None = optional(str)
    file: DIFileAttr = required(DIFileAttr)
    line: int = required(UINT32)
    type: DIType = required(DIType)
    is_local_to_unit: bool = optional(bool, False)
    is_defined: bool = optional(bool, False)
    align_in_bits: int = optional(UINT32, 0)


class DIGlobalVariableExpressionAttr(Record, name="llvm.di_global_variable_expression", aliased=True):
    """Where a source variable is in a global."""

    var: DIGlobalVariableAttr = required(DIGlobalVariableAttr)
    expr: DIExpressionAttr | None = optional(DIExpressionAttr)


class DILabelAttr(Record, DINode, name="llvm.di_label", aliased=True):
    """The target of a `goto`."""

    scope: DIScope = required(DIScope)
    name: str | None = optional(str)
    file: DIFileAttr | None = optional(DIFileAttr)
    line: int = optional(UINT32, 0)


class DIModuleAttr(Record, DIScope, name="llvm.di_module", aliased=True):
    """A module of the source language."""

    file: DIFileAttr | None = optional(DIFileAttr)
    scope: DIScope | None = optional(DIScope)
    name: str | None = optional(str)
    config_macros: str | None = optional(str)
    include_path: str | None = optional(str)
    apinotes: str | None = optional(str)
    line: int = optional(UINT32, 0)
    is_decl: bool = optional(bool, False)


class DINamespaceAttr(Record, DIScope, name="llvm.di_namespace", aliased=True):
    """A namespace of C++."""

    name: str | None = optional(str)
    scope: DIScope | None = optional(DIScope)
    export_symbols: bool = required(bool)


class DIImportedEntityAttr(Record, DINode, name="llvm.di_imported_entity", aliased=True):
    """A `using` or `use` statement."""

    tag: str = optional(_TAG, "DW_TAG_null")
    scope: DIScope = required(DIScope)
    entity: DINode = required(DINode)
    file: DIFileAttr | None = optional(DIFileAttr)
    line: int = optional(UINT32, 0)
    name: str | None = optional(str)
    elements: Sequence[DINode] = several(DINode)


class DIAnnotationAttr(Record, DINode, name="llvm.di_annotation"):
    """A note on a subprogram."""

    name: str = required(str)
    value: str = required(str)


class DISubrangeAttr(Record, DINode, name="llvm.di_subrange"):
    """One dimension of an array. Each part is an integer, an expression or a variable."""

    count: Attribute | None = optional(Attribute)
    lower_bound: Attribute | None = optional(Attribute)
    upper_bound: Attribute | None = optional(Attribute)
    stride: Attribute | None = optional(Attribute)


class DIGenericSubrangeAttr(Record, DINode, name="llvm.di_generic_subrange"):
    """Every dimension of an array whose rank is not known."""

    count: Attribute | None = optional(Attribute)
    lower_bound: Attribute = required(Attribute)
    upper_bound: Attribute | None = optional(Attribute)
    stride: Attribute = required(Attribute)


class DICommonBlockAttr(Record, DIScope, name="llvm.di_common_block", aliased=True):
    """A common block of Fortran."""

    scope: DIScope = required(DIScope)
    decl: DIGlobalVariableAttr | None = optional(DIGlobalVariableAttr)
    name: str = required(str)
    file: DIFileAttr | None = optional(DIFileAttr)
    line: int = optional(UINT32, 0)


def scope_in(location: Location, kind: type[S]) -> S | None:
    """The first scope of this class that is fused into a location."""
    pending = [location]
    while pending:
        location = pending.pop()
        if isinstance(location, FusedLoc) and isinstance(location.metadata, kind):
            return location.metadata
        pending += [each for each in reversed(location.children()) if isinstance(each, Location)]
    return None
