"""Attributes of ops, functions and modules: flags, conventions, targets and special constants."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, Self

from brogue.declare import (
    FLAT_SYMBOL_REF_ATTR,
    BitEnum,
    Constraint,
    DialectAttr,
    EnumAttr,
    TermParser,
    TermPrinter,
    enum_attr,
    parameter,
)
from brogue.declare.parameters import ArrayKind, IntegerKind
from brogue.dialects.llvm import enums
from brogue.dialects.llvm.records import Keyword, Record, optional, required, several
from brogue.dialects.llvm.types import UINT32, UINT64
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.term import Attribute
from brogue.ir.types import I32, IntegerType
from brogue.support.diagnostics import Error
from brogue.support.integers import format_decimal, to_signed


class _KeywordAttr(EnumAttr, syntax="`<` $value `>`"):
    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls.SPEC.parameters["value"].kind = Keyword(cls.enum)


class CConvAttr(_KeywordAttr, name="llvm.cconv", enum=enums.CALLING_CONVENTION):
    """A calling convention."""


class ComdatAttr(_KeywordAttr, name="llvm.comdat", enum=enums.COMDAT, syntax="$value"):
    """How the linker chooses among sections of one name."""


class LinkageAttr(_KeywordAttr, name="llvm.linkage", enum=enums.LINKAGE):
    """How a symbol is linked."""


class FramePointerKindAttr(_KeywordAttr, name="llvm.framePointerKind", enum=enums.FRAME_POINTER):
    """Which functions keep a frame pointer."""


class TailCallKindAttr(_KeywordAttr, name="llvm.tailcallkind", enum=enums.TAIL_CALL_KIND):
    """Whether a call may, must or must not reuse its caller's frame."""


class UWTableKindAttr(_KeywordAttr, name="llvm.uwtableKind", enum=enums.UNWIND_TABLE):
    """The kind of unwind table that a function needs."""


class FastMathAttr(
    EnumAttr, name="llvm.fastmath", enum=enums.FAST_MATH_FLAGS, syntax="`<` $value `>`", record="LLVM_FastmathFlagsAttr"
):
    """The liberties that may be taken with a float op."""


class OverflowAttr(EnumAttr, name="llvm.overflow", enum=enums.OVERFLOW_FLAGS, syntax="`<` $value `>`"):
    """The kinds of wrapping that make an integer op's result poison."""


class UndefAttr(DialectAttr, name="llvm.undef"):
    """An arbitrary value."""


class PoisonAttr(DialectAttr, name="llvm.poison"):
    """The result of an erroneous op."""


class ZeroAttr(DialectAttr, name="llvm.zero"):
    """A value with all bits zero."""


class AddressSpaceAttr(Record, name="llvm.address_space", syntax="`<` params `>`"):
    """An address space, as the memory space of another dialect's pointer."""

    address_space: int = required(UINT32)


class MemoryEffectsAttr(Record, name="llvm.memory_effects"):
    """What a function does to each kind of memory: `none`, `read`, `write` or `readwrite`."""

    other: str = required(enums.MOD_REF)
    arg_mem: str = required(enums.MOD_REF)
    inaccessible_mem: str = required(enums.MOD_REF)
    errno_mem: str = required(enums.MOD_REF)
    target_mem0: str = required(enums.MOD_REF)
    target_mem1: str = required(enums.MOD_REF)


class ConstantRangeAttr(DialectAttr, name="llvm.constant_range"):
    """The integers of `width` bits from `lower` up to `upper`, wrapping around. Both are signed."""

    width: int = parameter(UINT32)
    lower: int = parameter(IntegerKind(0))
    upper: int = parameter(IntegerKind(0))

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        width = p.parse_stripped(IntegerType).width
        bounds = []
        for _ in range(2):
            p.expect(",")
            bounds.append(to_signed(p.parse_integer(0), width))
        p.expect(">")
        return cls(width, *bounds)

    def print(self, p: TermPrinter) -> None:
        p.write(f"<i{self.width}, {format_decimal(self.lower)}, {format_decimal(self.upper)}>")


class VScaleRangeAttr(Record, name="llvm.vscale_range"):
    """The bounds of the factor in the length of scalable vectors."""

    min_range: IntegerAttr = required(IntegerAttr)
    max_range: IntegerAttr = required(IntegerAttr)


class TargetFeaturesAttr(Record, name="llvm.target_features", syntax="`<` `[` (`]`) : ($features^ `]`)? `>`"):
    """Features of a processor to use (`+avx`) or avoid (`-sse`)."""

    features: Sequence[str] = several(str)

    def verify(self) -> None:
        for feature in self.features:
            if not feature:
                raise Error("target features can not be null or empty")
            if feature[0] not in "+-":
                raise Error("target features must start with '+' or '-'")
            if "," in feature:
                raise Error("target features can not contain ','")


class TargetAttr(Record, name="llvm.target"):
    """A processor to compile for."""

    triple: str = required(str)
    chip: str = required(str)
    features: TargetFeaturesAttr | None = optional(TargetFeaturesAttr)


class DSOLocalEquivalentAttr(Record, name="llvm.dso_local_equivalent", syntax="$sym"):
    """A stand-in for a function that is sure to be in this shared object."""

    sym: SymbolRefAttr = required(FLAT_SYMBOL_REF_ATTR)


class BlockTagAttr(Record, name="llvm.blocktag"):
    """A number that marks a block in its function."""

    id: int = required(UINT32)


class BlockAddressAttr(Record, name="llvm.blockaddress"):
    """The address of a tagged block."""

    function: SymbolRefAttr = required(FLAT_SYMBOL_REF_ATTR)
    tag: BlockTagAttr = required(BlockTagAttr)


class VecTypeHintAttr(Record, name="llvm.vec_type_hint", snake_case=True):
    """The type that an OpenCL kernel mostly computes with."""

    hint: TypeAttr = required(TypeAttr)
    is_signed: bool = optional(bool, False)


class WorkgroupAttributionAttr(Record, name="llvm.mlir.workgroup_attribution", syntax="`<` params `>`"):
    """Memory that the threads of a GPU workgroup share."""

    num_elements: IntegerAttr = required(IntegerAttr)
    element_type: TypeAttr = required(TypeAttr)


class DereferenceableAttr(Record, name="llvm.dereferenceable"):
    """How many bytes may be read through a pointer."""

    bytes: int = required(UINT64)
    may_be_null: bool = optional(bool, False)


class CGProfileEntryAttr(Record, name="llvm.cgprofile_entry"):
    """How often one function called another."""

    from_: SymbolRefAttr | None = optional(FLAT_SYMBOL_REF_ATTR)
    to: SymbolRefAttr | None = optional(FLAT_SYMBOL_REF_ATTR)
    count: int = required(UINT64)


class ProfileSummaryDetailedAttr(Record, name="llvm.profile_summary_detailed", snake_case=True):
    """One percentile of a profile."""

    cut_off: int = required(UINT32)
    min_count: int = required(UINT64)
    num_counts: int = required(UINT32)


class ProfileSummaryAttr(Record, name="llvm.profile_summary", snake_case=True):
    """The totals of a profile."""

    format: str = required(enums.PROFILE_FORMAT)
    total_count: int = required(UINT64)
    max_count: int = required(UINT64)
    max_internal_count: int = required(UINT64)
    max_function_count: int = required(UINT64)
    num_counts: int = required(UINT64)
    num_functions: int = required(UINT64)
    is_partial_profile: int | None = optional(UINT64)
    partial_profile_ratio: FloatAttr | None = optional(FloatAttr)
    detailed_summary: Sequence[ProfileSummaryDetailedAttr] = required(ArrayKind(ProfileSummaryDetailedAttr))


class ModuleFlagAttr(Record, name="llvm.mlir.module_flag", syntax="`<` params `>`", record="ModuleFlagAttr"):
    """A setting of a module, and what linking does where two modules differ in it."""

    behavior: str = required(enums.FLAG_BEHAVIOR)
    key: str = required(str)
    value: Attribute = required(Attribute)

    def verify(self) -> None:
        value = self.value
        if self.key == "CG Profile":
            if not isinstance(value, ArrayAttr) or not all(isinstance(each, CGProfileEntryAttr) for each in value):
                raise Error("'CG Profile' key expects an array of '#llvm.cgprofile_entry'")
        elif self.key == "ProfileSummary":
            if not isinstance(value, ProfileSummaryAttr):
                raise Error("'ProfileSummary' key expects a '#llvm.profile_summary' attribute")
        elif not isinstance(value, IntegerAttr | StringAttr):
            raise Error(f"only integer and string values are currently supported for unknown key '\"{self.key}\"'")


class DependentLibrariesAttr(Record, name="llvm.dependent_libraries", syntax="`<` $libs `>`"):
    """Libraries that the linker must add."""

    libs: Sequence[str] = several(str)


class _FlagsSyntax:
    """Flags that an op holds as a plain `i32`: `a|b`, or `keyword<a, b>`."""

    def __init__(self, enum: BitEnum, keyword: str) -> None:
        self.enum = enum
        self.keyword = keyword
        self.case = Keyword(enum)
        self._texts: dict[int, str] = {}  # by the flags that the enum has

    def accept(self, p: TermParser) -> Attribute | None:
        is_there = p.spelling == self.keyword if self.keyword else p.spelling in self.enum.cases
        return self.parse(p) if is_there else None

    def parse(self, p: TermParser) -> Attribute:
        if self.keyword:
            p.expect(self.keyword)
            p.expect("<")
        flags = self.case.parse_number(p)
        while p.accept(self.case.separator):
            flags |= self.case.parse_number(p)
        if self.keyword:
            p.expect(">")
        return IntegerAttr(flags, I32)

    def print(self, p: TermPrinter, attribute: IntegerAttr) -> None:
        flags = attribute.unsigned
        text = self._texts.get(flags)
        if text is None:
            text = f"{self.keyword}<{self.enum.to_text(flags)}>" if self.keyword else self.enum.to_text(flags)
            if self.enum.is_valid(flags):
                self._texts[flags] = text
        p.write(text)

    def from_attribute(self, attribute: Attribute) -> Attribute:
        """What the op holds, when its generic form gives `attribute`."""
        if isinstance(attribute, IntegerAttr):
            return IntegerAttr(to_signed(attribute.value, 32), I32)
        if isinstance(attribute, EnumAttr) and attribute.enum is self.enum:
            return IntegerAttr(attribute.number, I32)
        name = f"::mlir::LLVM::{self.enum.name}"
        raise Error(f"expected {f'{name}Attr or ' if self.keyword else ''}IntegerAttr storage for {name}")


def _native_flags(enum: BitEnum, keyword: str = "") -> Constraint:
    return enum_attr(enum, 32).replace(syntax=_FlagsSyntax(enum, keyword), native=True)


OVERFLOW_PROPERTY: Final = _native_flags(enums.OVERFLOW_FLAGS, "overflow")
GEP_FLAGS_PROPERTY: Final = _native_flags(enums.GEP_FLAGS)
LINKAGE_ATTR: Final = LinkageAttr.constraint().named("LLVM Linkage specification")
CCONV_ATTR: Final = CConvAttr.constraint().named("LLVM Calling Convention specification")
TAIL_CALL_ATTR: Final = TailCallKindAttr.constraint().named("LLVM Calling Convention specification")
