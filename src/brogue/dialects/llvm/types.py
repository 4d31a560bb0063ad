"""LLVM's own types, and which builtin ones it shares."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Final, Self, TypeVar

from brogue.declare import DialectType, TermParser, TermPrinter, parameter
from brogue.declare.parameters import ArrayKind, IntegerKind
from brogue.dialects.dlti.attributes import Key
from brogue.dialects.dlti.layouts import HasLayout, numbers_in
from brogue.ir.term import Attribute, Type
from brogue.ir.types import BF16, F16, F32, F64, FloatType, IntegerType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized
from brogue.support.limits import is_too_deep, nesting_message

S = TypeVar("S", bound="StructType")


class _Unsigned(IntegerKind):
    """As in MLIR, a negative number wraps around."""

    def __init__(self) -> None:
        super().__init__(32, signed=False)
        self.summary = "unsigned"

    def accept(self, p: TermParser) -> int | None:
        number = p.accept_integer(32)
        return None if number is None else number % (1 << 32)


UINT32: Final = _Unsigned()
UINT64: Final = IntegerKind(64, signed=False)


def parse_nested(p: TermParser, allow_any: bool = True) -> Type:
    """A type inside an LLVM type, where `!llvm.` is left out."""
    start = p.start
    type = p.accept_type()
    if type is not None:
        if not allow_any:
            raise p.error("unexpected type, expected keyword", start)
        return type
    keyword = p.parse_keyword()
    cls = _BY_MNEMONIC.get(keyword)
    if cls is None:
        raise p.error(f"unknown LLVM type: {keyword}", start)
    p.descend()
    try:
        return cls.parse(p)
    except Error as error:
        raise error.at(p.position(start)) from None
    finally:
        p.depth -= 1


def print_nested(p: TermPrinter, type: Type) -> None:
    if isinstance(type, LLVMType) and is_compatible(type) and not is_float(type):
        p.write(type.mnemonic)
        if type is not PTR and type.SPEC.parameters:
            p.stripped(type)
    else:
        p.type(type)


def _print_list(p: TermPrinter, types: Sequence[Type]) -> None:
    for index, type in enumerate(types):
        p.write(", " if index else "")
        print_nested(p, type)


class LLVMType(DialectType):
    """A type of this dialect."""

    @cached_property
    def depth(self) -> int:
        """How many LLVM types nest in this one. Aliases and names can make that more than any text nests."""
        return max([each.depth + 1 for each in self.children() if isinstance(each, LLVMType)], default=0)

    @staticmethod
    def parse_nested(p: TermParser) -> Type:
        return parse_nested(p)

    @staticmethod
    def print_nested(p: TermPrinter, term: Type, type: Type) -> None:
        print_nested(p, type)


def check_depth(type: Type) -> None:
    """Call this before recursing over a type, which another thread may have made."""
    if isinstance(type, LLVMType) and is_too_deep(type.depth):
        raise Error(nesting_message())


class VoidType(LLVMType, name="llvm.void"):
    """What a function without a result returns."""


class TokenType(LLVMType, name="llvm.token"):
    """A value whose origin must stay in sight."""


class LabelType(LLVMType, name="llvm.label"):
    """The type of a block."""


class MetadataType(LLVMType, name="llvm.metadata"):
    """Metadata as an argument."""


class X86AMXType(LLVMType, name="llvm.x86_amx"):
    """A tile register of x86."""


class PPCFP128Type(LLVMType, name="llvm.ppc_fp128"):
    """PowerPC's pair of doubles."""

    width: ClassVar[int] = 128
    is_vector_element: ClassVar[bool] = True
    is_memref_element: ClassVar[bool] = True


_PREFERRED_IS_LESS: Final = "preferred alignment is expected to be at least as large as ABI alignment"


def _has_64_bit_elements(value: Any) -> bool:
    return bool(value.element_type.width == 64)


def _divides(alignment: int, outer: int) -> bool:
    return alignment == outer or (0 < alignment < outer and outer % alignment == 0)


class PointerType(LLVMType, HasLayout, name="llvm.ptr", syntax="(`<` $addressSpace^ `>`)?", record="LLVMPointerType"):
    """A pointer, to any type."""

    address_space: int = parameter(UINT32, default=0, name="addressSpace")
    is_vector_element: ClassVar[bool] = True

    def verify_layout(self, value: Attribute) -> None:
        numbers = numbers_in(value) or []
        if len(numbers) not in (3, 4):
            wanted = "a dense integer elements attribute with 3 or 4 elements"
            raise Error(f"expected layout attribute for '{self}' to be {wanted}")
        if not _has_64_bit_elements(value):
            raise Error(f"expected i64 parameters for '{self}'")
        if numbers[1] > numbers[2]:
            raise Error(_PREFERRED_IS_LESS)

    def can_refine_layout(self, value: Attribute, outer: dict[Key, Attribute]) -> bool:
        size, alignment, *_ = numbers_in(value) or [64, 64]
        outer_size, outer_alignment, *_ = numbers_in(outer.get(self) or outer.get(PTR)) or [64, 64]
        return size == outer_size and _divides(alignment, outer_alignment)


class ArrayType(
    LLVMType,
    HasLayout,
    name="llvm.array",
    syntax="`<` $numElements `x` custom<Nested>($element_type) `>`",
    record="LLVMArrayType",
):
    """A fixed number of values of one type."""

    size: int = parameter(UINT64, name="numElements")
    element_type: Type = parameter(Type)

    def verify(self) -> None:
        if isinstance(self.element_type, _NOT_MEMBERS):
            raise Error(f"invalid array element type: '{self.element_type}'")
        check_depth(self)


class FunctionType(LLVMType, name="llvm.func"):
    """A signature. `return_type` may be `VOID`."""

    return_type: Type = parameter(Type)
    inputs: Sequence[Type] = parameter(ArrayKind(Type), default=())
    variadic: bool = parameter(bool, default=False)

    @property
    def results(self) -> tuple[Type, ...]:
        return () if self.return_type is VOID else (self.return_type,)

    def verify(self) -> None:
        if isinstance(self.return_type, FunctionType | MetadataType | LabelType):
            raise Error(f"invalid function result type: '{self.return_type}'")
        for type in self.inputs:
            if isinstance(type, VoidType | FunctionType):
                raise Error(f"invalid function argument type: '{type}'")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        return_type = parse_nested(p)
        p.expect("(")
        inputs: list[Type] = []
        variadic = False
        while p.spelling != ")" or inputs:
            variadic = p.accept("...")
            if variadic:
                break
            inputs.append(parse_nested(p))
            if not p.accept(","):
                break
        p.expect(")")
        p.expect(">")
        return cls(return_type, inputs, variadic)

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        print_nested(p, self.return_type)
        p.write(" (")
        _print_list(p, self.inputs)
        if self.variadic:
            p.write(", ..." if self.inputs else "...")
        p.write(")>")


class StructType(LLVMType, HasLayout, name="llvm.struct"):
    """A sequence of fields, perhaps with a name; read them as `body`. A named struct without `members` is opaque.

    Like every type it is immutable, so two modules may give one name to different structs. Where a struct holds
    itself, `members` has `StructType(name=..., is_reference=True)`, and `body` has the struct.
    """

    members: Sequence[Type] | None = parameter(ArrayKind(Type), default=None)
    name: str | None = parameter(str, default=None)
    packed: bool = parameter(bool, default=False)
    is_reference: bool = parameter(bool, default=False)

    @property
    def is_opaque(self) -> bool:
        return self.members is None

    @property
    def body(self) -> tuple[Type, ...]:
        return _body(self)

    def verify(self) -> None:
        if self.name is None and self.members is None:
            raise Error("only identified structs can be opaque")
        for type in self.members or ():
            if isinstance(type, _NOT_MEMBERS):
                raise Error(f"invalid LLVM structure element type: '{type}'")
        check_depth(self)

    def verify_layout(self, value: Attribute) -> None:
        numbers = numbers_in(value) or []
        if len(numbers) not in (1, 2):
            wanted = "a dense integer elements attribute of 1 or 2 elements"
            raise Error(f"expected layout attribute for '{self}' to be {wanted}")
        if not _has_64_bit_elements(value):
            raise Error(f"expected i64 entries for '{self}'")
        if self.name is not None or self.members:
            raise Error(f"unexpected layout attribute for struct '{self}'")
        if numbers[0] > numbers[-1]:
            raise Error(_PREFERRED_IS_LESS)

    def can_refine_layout(self, value: Attribute, outer: dict[Key, Attribute]) -> bool:
        numbers, around = numbers_in(value), numbers_in(outer.get(self))
        return not numbers or not around or _divides(numbers[0], around[0])

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        name = p.accept_string()
        start = p.start
        if name is not None:
            reference = cls(name=name, is_reference=True)
            if p.accept(">"):
                if reference not in p.cyclic:
                    raise p.error("struct without a body only allowed in a recursive struct", start)
                return reference
            p.expect(",")
            start = p.start
        if p.accept("opaque"):
            if name is None:
                raise p.error("only identified structs can be opaque", start)
            p.expect(">")
            return _declare(p, cls(name=name), "redeclaring defined struct as opaque", start)
        if name is None:
            members, packed = _parse_members(p)
            return cls(members, packed=packed)
        if reference in p.cyclic:
            raise p.error("identifier already used for an enclosing struct", start)
        start = p.start + 1 if p.spelling == "(" else p.start
        p.cyclic.append(reference)
        try:
            members, packed = _parse_members(p)
        finally:
            p.cyclic.pop()
        return _declare(p, cls(members, name, packed), "identified type already used with a different body", start)

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        if self.name is not None:
            p.string(self.name)
            if not self.is_reference:
                p.write(", opaque" if self.members is None else ", ")
        if self.members is not None:
            p.write("packed (" if self.packed else "(")
            _print_list(p, self.members)
            p.write(")")
        p.write(">")


def _parse_members(p: TermParser) -> tuple[list[Type], bool]:
    packed = p.accept("packed")
    members = p.parse_list(lambda: parse_nested(p), "(")
    p.expect(">")
    return members, packed


def _declare(p: TermParser, struct: S, conflict: str, start: int) -> S:
    """In one file, a name stands for one struct."""
    earlier = p.bare_types.setdefault(f"llvm.struct<{struct.name}>", struct)
    if earlier is not struct and _outline(earlier, True) is not _outline(struct, True):
        raise p.error(conflict, start)
    return struct


def _map_children(type: Type, change: Any) -> Any:
    children = type.children()
    return type.with_children(tuple(map(change, children))) if children else type


@memoized
def _outline(type: Type, outermost: bool = False) -> Any:
    """`type`, with only the names of the named structs in it."""
    if isinstance(type, StructType) and type.name is not None and not outermost:
        return StructType(name=type.name, is_reference=True)
    return _map_children(type, _outline)


@memoized
def _has_reference(type: Any) -> bool:
    return (isinstance(type, StructType) and type.is_reference) or any(map(_has_reference, type.children()))


@memoized
def _body(struct: StructType) -> tuple[Type, ...]:
    def unfold(type: Type, enclosing: frozenset[str]) -> Any:
        if isinstance(type, StructType) and type.name is not None:
            if type.name in enclosing:
                return StructType(name=type.name, is_reference=True)
            enclosing |= {type.name}
            type = struct if type.name == struct.name else type
        return _map_children(type, lambda child: unfold(child, enclosing))

    return tuple(unfold(type, frozenset()) if _has_reference(type) else type for type in struct.members or ())


class TargetType(
    LLVMType,
    name="llvm.target",
    syntax="`<` $extTypeName (`,` custom<Parameters>($types, $integers)^)? `>`",
    record="LLVMTargetExtType",
):
    """A type that only one target understands, such as an image."""

    name: str = parameter(str, name="extTypeName")
    types: Sequence[Type] = parameter(ArrayKind(Type), default=())
    integers: Sequence[int] = parameter(ArrayKind(UINT32), default=())

    @property
    def can_be_global(self) -> bool:
        """Whether it has a zero, and a global may hold it."""
        return self.name.startswith("spirv.")

    @property
    def can_be_in_memory(self) -> bool:
        return self.can_be_global or self.name == "aarch64.svcount"

    @staticmethod
    def parse_parameters(p: TermParser) -> tuple[list[Type], list[int]]:
        types: list[Type] = []
        integers: list[int] = []
        start = p.start
        try:
            while not (types or integers) or p.accept(","):
                number = UINT32.parse(p) if integers else UINT32.accept(p)
                if number is None:
                    types.append(parse_nested(p))
                else:
                    integers.append(number)
        except Error:
            raise p.error("failed to parse parameter list for target extension type", start) from None
        return types, integers

    @staticmethod
    def print_parameters(p: TermPrinter, term: Type, types: Sequence[Type], integers: Sequence[int]) -> None:
        p.types(types)
        if types and integers:
            p.write(", ")
        p.write(", ".join(map(str, integers)))


_NOT_MEMBERS: Final = (VoidType, LabelType, MetadataType, FunctionType, TokenType)
_BY_MNEMONIC: Final[dict[str, type[LLVMType]]] = {cls.mnemonic: cls for cls in LLVMType.__subclasses__()}

VOID: Final = VoidType()
TOKEN: Final = TokenType()
PTR: Final = PointerType()
_FLOATS: Final = frozenset([BF16, F16, F32, F64, FloatType("f80"), FloatType("f128"), PPCFP128Type()])


def is_float(type: Type) -> bool:
    return type in _FLOATS


def _is_scalar(type: Type) -> bool:
    if isinstance(type, IntegerType):
        return type.is_signless
    if getattr(type, "dialect_name", "") == "ptr":  # a pointer into one of LLVM's address spaces
        return any(hasattr(child, "address_space") for child in type.children())
    return type in _FLOATS or isinstance(type, PointerType)


def is_vector(type: Type) -> bool:
    if not isinstance(type, VectorType) or isinstance(type.element_type, PPCFP128Type):
        return False
    return type.rank == 1 and _is_scalar(type.element_type)


def is_compatible_outer(type: Type) -> bool:
    """Whether LLVM has such a type, whatever is inside it."""
    return isinstance(type, LLVMType) or _is_scalar(type) or (isinstance(type, VectorType) and type.rank == 1)


@memoized
def is_compatible(type: Type) -> bool:
    """Whether LLVM has this type, and all inside it."""
    check_depth(type)
    return is_compatible_outer(type) and all(is_compatible(each) for each in type.children() if isinstance(each, Type))


def scalar_of(type: Type) -> Type:
    return type.element_type if isinstance(type, VectorType) else type


def shaped_like(type: Type, element: Type) -> Type:
    """`element`, or a vector of it that is as long as the vector `type`."""
    return type.clone(element_type=element) if isinstance(type, VectorType) and is_vector(type) else element


def member_type(container: Type, position: Sequence[int]) -> Type:
    """The type at a path of indices into arrays and structs."""
    if not is_compatible(container):
        raise Error(f"expected LLVM IR Dialect type, got '{container}'")
    for index in position:
        if not isinstance(container, ArrayType | StructType):
            raise Error(f"expected LLVM IR structure/array type, got: '{container}'")
        if not 0 <= index < (container.size if isinstance(container, ArrayType) else len(container.body)):
            raise Error(f"position out of bounds: {index}")
        container = container.element_type if isinstance(container, ArrayType) else container.body[index]
    return container
