"""SPIR-V's own types, and which builtin ones it shares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Final, Self

from brogue.declare import ArrayKind, DialectType, ParameterKind, TermParser, TermPrinter, parameter
from brogue.dialects.spirv import enums, grammar
from brogue.dialects.spirv.enums import parse_case, parse_known
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.term import Attribute, Term, Type
from brogue.ir.types import BF16, DYNAMIC, F16, F32, F64, FloatType, IntegerType, ShapedType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized

VECTOR_LENGTHS: Final = (2, 3, 4, 8, 16)
_UNKNOWN_KEYWORD: Final = "unknown attribute: '{}'"

Decoration = tuple[str, Attribute | None]
"""A keyword of `DecorationAttr`, and its value if it has one."""


def is_scalar(type: Type) -> bool:
    return type.width in (1, 8, 16, 32, 64) if isinstance(type, IntegerType) else type in (F16, F32, F64, BF16)


def is_vector(type: Type) -> bool:
    if not isinstance(type, VectorType):
        return False
    return type.rank == 1 and type.shape[0] in VECTOR_LENGTHS and is_scalar(type.element_type)


def is_spirv_type(type: Type) -> bool:
    return isinstance(type, SpirvType) or is_scalar(type) or is_vector(type)


def is_composite(type: Type) -> bool:
    return isinstance(type, CompositeType) or is_vector(type)


def member_count(composite: Type) -> int | None:
    """None if it is not known before the program runs."""
    if isinstance(composite, VectorType):
        return composite.num_elements
    if isinstance(composite, TensorArmType):
        return composite.num_elements if composite.has_static_shape else None
    if isinstance(composite, StructType):
        return len(composite.members)
    return composite.size if isinstance(composite, ArrayType | MatrixType) else None


def member_type(composite: Any, index: int = 0) -> Type:
    if isinstance(composite, StructType):
        return composite.body[index]
    found: Type = composite.column_type if isinstance(composite, MatrixType) else composite.element_type
    return found


def component_count(type: Type) -> int:
    """1 for all but a vector."""
    return type.num_elements if isinstance(type, VectorType) else 1


def signless(type: Type) -> Type:
    if isinstance(type, VectorType):
        return type.clone(None, signless(type.element_type))
    return IntegerType(type.width) if isinstance(type, IntegerType) else type


def bit_size(type: Any) -> int:
    """Of a scalar, a vector or a pointer, which counts as 64."""
    if isinstance(type, VectorType):
        return type.num_elements * bit_size(type.element_type)
    return 64 if isinstance(type, PointerType) else int(type.width)


def _parse_element(p: TermParser) -> Type:
    start = p.start
    type = p.parse_type()
    if isinstance(type, IntegerType):
        if not is_scalar(type):
            raise p.error(f"only 1/8/16/32/64-bit integer type allowed but found '{type}'", start)
    elif isinstance(type, VectorType):
        if type.rank != 1:
            raise p.error(f"only 1-D vector allowed but found '{type}'", start)
        if type.num_elements > 4 and not is_vector(type):  # MLIR also refuses 8 and 16, though it prints them
            raise p.error(f"vector length has to be less than or equal to 4 but found {type.num_elements}", start)
    elif not isinstance(type, SpirvType | FloatType):
        raise p.error(f"cannot use '{type}' to compose SPIR-V types", start)
    return type


def _parse_sizes(p: TermParser, count: int, complaint: str) -> tuple[list[int], int]:
    p.expect("<")
    start = p.start
    sizes = p.parse_dimensions(allow_dynamic=False)
    if len(sizes) != count:
        raise p.error(complaint, start)
    return sizes, start


def _parse_stride(p: TermParser) -> int:
    stride = 0
    if p.accept(","):
        p.expect("stride")
        p.expect("=")
        start = p.start
        stride = p.parse_integer(32) % (1 << 32)
        if not stride:
            raise p.error("ArrayStride must be greater than zero", start)
    p.expect(">")
    return stride


def _print_between(p: TermPrinter, before: str, type: Type, after: str) -> None:
    p.write(before)
    p.type(type)
    p.write(after)


class SpirvType(DialectType):
    """A type of this dialect."""


class HandleType(SpirvType):
    """An opaque object, which `INSTRUCTION` declares."""

    INSTRUCTION: ClassVar[str]


class CompositeType(SpirvType):
    """One that has members; so has a vector, for which see `is_composite`."""


class ArrayType(CompositeType, name="spirv.array"):
    """A fixed number of values of one type. A `stride` of 0 leaves the layout open."""

    element_type: Type = parameter(Type)
    size: int = parameter(int)
    stride: int = parameter(int, default=0)

    def verify(self) -> None:
        if self.size < 1:
            raise Error("expected array length greater than 0")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        (size,), start = _parse_sizes(p, 1, "expected single integer for array element count")
        if not size:
            raise p.error("expected array length greater than 0", start)
        return cls(_parse_element(p), size, _parse_stride(p))

    def print(self, p: TermPrinter) -> None:
        _print_between(p, f"<{self.size} x ", self.element_type, f", stride={self.stride}>" if self.stride else ">")


class SpecArrayType(CompositeType, name="spirv.spec_array"):
    """An array whose `length` is a `SpecConstant`, or a `mlir.initializer` that computes with such constants."""

    element_type: Type = parameter(Type)
    length: SymbolRefAttr = parameter(SymbolRefAttr)
    stride: int = parameter(int, default=0)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        length = SymbolRefAttr(p.parse_symbol_name())
        p.parse_x()
        return cls(_parse_element(p), length, _parse_stride(p))

    def print(self, p: TermPrinter) -> None:
        _print_between(p, f"<{self.length} x ", self.element_type, f", stride={self.stride}>" if self.stride else ">")


class RuntimeArrayType(CompositeType, name="spirv.rtarray"):
    """An array as long as the buffer that holds it."""

    element_type: Type = parameter(Type)
    stride: int = parameter(int, default=0)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        return cls(_parse_element(p), _parse_stride(p))

    def print(self, p: TermPrinter) -> None:
        _print_between(p, "<", self.element_type, f", stride={self.stride}>" if self.stride else ">")


class PointerType(SpirvType, name="spirv.ptr"):
    """A pointer to a value in a storage class."""

    pointee: Type = parameter(Type)
    storage_class: str = parameter(enums.StorageClassAttr.enum)
    is_vector_element: ClassVar[bool] = True

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        pointee = _parse_element(p)
        start = p.start
        p.expect(",")
        storage_class = parse_known(p, enums.StorageClassAttr, "unknown storage class: {}", start)
        p.expect(">")
        return cls(pointee, storage_class)

    def print(self, p: TermPrinter) -> None:
        _print_between(p, "<", self.pointee, f", {self.storage_class}>")


class ImageType(SpirvType, name="spirv.image"):
    """An image whose texels have components of `element_type`."""

    element_type: Type = parameter(Type)
    dim: str = parameter(enums.DimAttr.enum)
    depth: str = parameter(enums.ImageDepthAttr.enum, default="DepthUnknown")
    arrayed: str = parameter(enums.ImageArrayedAttr.enum, default="NonArrayed")
    sampling: str = parameter(enums.ImageSamplingAttr.enum, default="SingleSampled")
    sampler_use: str = parameter(enums.ImageSamplerUseAttr.enum, default="SamplerUnknown")
    format: str = parameter(enums.ImageFormatAttr.enum, default="Unknown")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        element_type = _parse_element(p)
        keywords = []
        kinds = enums.ImageDepthAttr, enums.ImageArrayedAttr, enums.ImageSamplingAttr, enums.ImageSamplerUseAttr
        for kind in (enums.DimAttr, *kinds, enums.ImageFormatAttr):
            p.expect(",")
            keywords.append(parse_known(p, kind, _UNKNOWN_KEYWORD))
        p.expect(">")
        return cls(element_type, *keywords)

    def print(self, p: TermPrinter) -> None:
        keywords = self.dim, self.depth, self.arrayed, self.sampling, self.sampler_use, self.format
        _print_between(p, "<", self.element_type, f", {', '.join(keywords)}>")


class SampledImageType(SpirvType, name="spirv.sampled_image"):
    """An image together with a sampler."""

    image_type: ImageType = parameter(ImageType)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        start = p.start
        image = p.parse_type()
        if not isinstance(image, ImageType):
            raise p.error(f"sampled image must be composed using image type, got '{image}'", start)
        if image.dim in ("SubpassData", "Buffer"):
            raise p.error(f"sampled image Dim must not be SubpassData or Buffer, got {image.dim}", start)
        p.expect(">")
        return cls(image)

    def print(self, p: TermPrinter) -> None:
        _print_between(p, "<", self.image_type, ">")


class MatrixType(CompositeType, name="spirv.matrix"):
    """`size` columns, each a vector of floats."""

    column_type: VectorType = parameter(VectorType)
    size: int = parameter(int)

    @property
    def rows(self) -> int:
        return self.column_type.num_elements

    @property
    def element_type(self) -> Type:
        return self.column_type.element_type

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        (size,), start = _parse_sizes(p, 1, "expected single unsigned integer for number of columns")
        if not 2 <= size <= 4:
            raise p.error("matrix is expected to have 2, 3, or 4 columns", start)
        start = p.start
        column = p.parse_type()
        if not isinstance(column, VectorType):
            raise p.error(f"matrix must be composed using vector type, got '{column}'", start)
        if column.rank != 1:
            raise p.error(f"only 1-D vector allowed but found '{column}'", start)
        if not 2 <= column.num_elements <= 4:
            message = "matrix columns size has to be less than or equal to 4 and greater than or equal 2"
            raise p.error(f"{message}, but found {column.num_elements}", start)
        if not isinstance(column.element_type, FloatType):
            raise p.error(f"matrix columns' elements must be of Float type, got '{column.element_type}'", start)
        p.expect(">")
        return cls(column, size)

    def print(self, p: TermPrinter) -> None:
        _print_between(p, f"<{self.size} x ", self.column_type, ">")


class CooperativeMatrixType(CompositeType, ShapedType, name="spirv.coopmatrix"):
    """A matrix that the invocations of a scope hold between them. `shape` is its rows and columns.

    Where specialisation constants give those, `sized_by` has their two symbols, and `shape` their defaults.
    """

    shape: tuple[int, ...] = parameter(ArrayKind(int))
    element_type: Type = parameter(Type)
    scope: str = parameter(enums.ScopeAttr.enum)
    use: str = parameter(enums.CooperativeMatrixUseAttr.enum)
    sized_by: Sequence[SymbolRefAttr] = parameter(ArrayKind(SymbolRefAttr), default=())

    def clone(self, shape: Sequence[int] | None = None, element_type: Type | None = None) -> ShapedType:
        return CooperativeMatrixType(
            tuple(shape or self.shape), element_type or self.element_type, self.scope, self.use, self.sized_by
        )

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        shape, _ = _parse_sizes(p, 2, "expected row and column count")
        element_type = _parse_element(p)
        p.expect(",")
        scope = parse_case(p, enums.ScopeAttr, "scope <id>")
        p.expect(",")
        use = parse_case(p, enums.CooperativeMatrixUseAttr, "use <id>")
        sized_by = []
        if p.accept(","):
            sized_by.append(SymbolRefAttr(p.parse_symbol_name()))
            p.parse_x()
            sized_by.append(SymbolRefAttr(p.parse_symbol_name()))
        p.expect(">")
        return cls(tuple(shape), element_type, scope.value, use.value, sized_by)

    def print(self, p: TermPrinter) -> None:
        _print_between(p, f"<{self.shape[0]}x{self.shape[1]}x", self.element_type, f", {self.scope}, {self.use}")
        p.write(f", {self.sized_by[0]} x {self.sized_by[1]}>" if self.sized_by else ">")


class TensorArmType(CompositeType, ShapedType, name="spirv.arm.tensor"):
    """A tensor of SPV_ARM_tensors. An empty `shape` means that it has no rank."""

    shape: tuple[int, ...] = parameter(ArrayKind(int))
    element_type: Type = parameter(Type)

    def verify(self) -> None:
        self.has_rank = bool(self.shape)

    def clone(self, shape: Sequence[int] | None = None, element_type: Type | None = None) -> ShapedType:
        return TensorArmType(self.shape if shape is None else tuple(shape), element_type or self.element_type)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        start = p.start
        shape: list[int] = []
        if p.accept("*"):
            p.parse_x()
        else:
            shape = p.parse_dimensions()
            if not shape:
                raise p.error("arm.tensors do not support rank zero", start)
            if 0 in shape:
                raise p.error("arm.tensors do not support zero dimensions", start)
            if 0 < shape.count(DYNAMIC) < len(shape):
                raise p.error("arm.tensor shape dimensions must be either fully dynamic or completed shaped", start)
        element_type = _parse_element(p)
        p.expect(">")
        return cls(tuple(shape), element_type)

    def print(self, p: TermPrinter) -> None:
        p.write("<" if self.shape else "<*")
        p.dimensions(self.shape)
        _print_between(p, "x", self.element_type, ">")


class _DecorationKind(ParameterKind):
    summary = "decoration"

    def convert(self, value: Any) -> Decoration | None:
        name, held = (value, None) if isinstance(value, str) else value
        return (name, held) if name in enums.DecorationAttr.enum.cases else None

    def children(self, value: Decoration) -> Iterable[Term]:
        return () if value[1] is None else (value[1],)

    def with_children(self, value: Decoration, children: Iterator[Term]) -> Any:
        return value if value[1] is None else (value[0], next(children))


class StructType(CompositeType, name="spirv.struct"):
    """A sequence of members, perhaps with a name; read their types as `body`.

    `offsets` and `member_decorations` are empty, or have an entry for each member. Where a struct holds a pointer to
    itself, `members` has `StructType(name=..., is_reference=True)`, and `body` has the struct.
    """

    members: Sequence[Type] = parameter(ArrayKind(Type), default=())
    offsets: Sequence[int] = parameter(ArrayKind(int), default=())
    member_decorations: Sequence[Sequence[Decoration]] = parameter(ArrayKind(ArrayKind(_DecorationKind())), default=())
    decorations: Sequence[Decoration] = parameter(ArrayKind(_DecorationKind()), default=())
    name: str | None = parameter(str, default=None)
    is_reference: bool = parameter(bool, default=False)

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Self:
        values = cls.SPEC.values(args, kwargs)
        if not any(values["member_decorations"]):
            values["member_decorations"] = ()
        if values["name"] is None:
            values["decorations"] = _sorted(values["decorations"])
            values["member_decorations"] = [_sorted(each) for each in values["member_decorations"]]
        return super().__new__(cls, **values)

    @property
    def body(self) -> Sequence[Type]:
        return self.members if self.name is None else _body(self)

    def verify(self) -> None:
        if len(self.offsets) not in (0, len(self.members)):
            raise Error("offset specification must be given for all members")
        if len(self.member_decorations) not in (0, len(self.members)):
            raise Error("member_decorations must have an entry for each member")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        start = p.start
        p.expect("<")
        name = p.accept_keyword()
        if name is None:
            return cls(*_parse_struct_body(p, start))
        reference = cls(name=name, is_reference=True)
        if p.accept(">"):
            if reference not in p.cyclic:
                raise p.error("recursive struct reference not nested in struct definition", start)
            return reference
        p.expect(",")
        if reference in p.cyclic:
            raise p.error("identifier already used for an enclosing struct", start)
        p.cyclic.append(reference)
        try:
            return cls(*_parse_struct_body(p, start), name)
        finally:
            p.cyclic.pop()

    def print(self, p: TermPrinter) -> None:
        if self.is_reference:
            p.write(f"<{self.name}>")
            return
        p.write("<(" if self.name is None else f"<{self.name}, (")
        for index, member in enumerate(self.members):
            p.write(", " if index else "")
            p.type(member)
            decorations = self.member_decorations[index] if self.member_decorations else ()
            if self.offsets or decorations:
                p.write(f" [{self.offsets[index]}" if self.offsets else " [")
                _print_decorations(p, decorations, bool(self.offsets))
                p.write("]")
        p.write(")")
        _print_decorations(p, self.decorations, True)
        p.write(">")


def _sorted(decorations: Sequence[Decoration]) -> list[Decoration]:
    return sorted(decorations, key=lambda decoration: enums.DecorationAttr.enum.cases[decoration[0]])


def _parse_decoration(p: TermParser) -> Decoration:
    return parse_known(p, enums.DecorationAttr, _UNKNOWN_KEYWORD), p.parse_attribute() if p.accept("=") else None


def _print_decorations(p: TermPrinter, decorations: Sequence[Decoration], comma_first: bool) -> None:
    for index, (name, value) in enumerate(decorations):
        p.write(f", {name}" if index or comma_first else name)
        if value is not None:
            p.write("=")
            p.attribute_without_type(value)


def _parse_struct_body(
    p: TermParser, start: int
) -> tuple[list[Type], list[int], list[list[Decoration]], list[Decoration]]:
    members: list[Type] = []
    offsets: list[int] = []

    def parse_member() -> list[Decoration]:
        members.append(p.parse_type())
        if not p.accept("["):
            return []
        at = p.start
        offset = p.accept_integer(32)
        if offset is not None:
            if len(offsets) != len(members) - 1:
                raise p.error("offset specification must be given for all members", at)
            offsets.append(offset % (1 << 32))
        if p.accept("]"):
            return []
        if offset is not None:
            p.expect(",")
        found = p.parse_list(lambda: _parse_decoration(p))
        p.expect("]")
        return found

    p.expect("(")
    member_decorations = [] if p.spelling == ")" else p.parse_list(parse_member)
    if len(offsets) not in (0, len(members)):
        raise p.error("offset specification must be given for all members", start)
    p.expect(")")
    decorations = p.parse_list(lambda: _parse_decoration(p)) if p.accept(",") else []
    p.expect(">")
    return members, offsets, member_decorations, decorations


class DeclaredType(SpirvType, name="spirv.type"):
    """Any type that the others cannot express, as its instruction declares it: `!spirv.type<RayQueryKHR>`.

    `name` is the instruction's without `OpType`. Each of the `operands` is a type, a number, a string or a symbol.
    """

    name: str = parameter(str)
    operands: Sequence[Attribute] = parameter(ArrayKind(Attribute), default=())
    decorations: Sequence[Decoration] = parameter(ArrayKind(_DecorationKind()), default=())

    def verify(self) -> None:
        entry = grammar.instructions().by_name.get(f"OpType{self.name}")
        if entry is None or [each.kind for each in entry.operands[:1]] != ["IdResult"]:
            raise Error(f"SPIR-V has no instruction OpType{self.name} that declares a type")
        entry.kinds_for(1 + len(self.operands))

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        name = p.parse_keyword()
        operands = p.parse_list(p.parse_attribute, "(") if p.spelling == "(" else []
        decorations = p.parse_list(lambda: _parse_decoration(p)) if p.accept(",") else []
        p.expect(">")
        return cls(name, operands, decorations)

    def print(self, p: TermPrinter) -> None:
        p.write(f"<{self.name}")
        for index, each in enumerate(self.operands):
            p.write(", " if index else "(")
            p.attribute(each)
        p.write(")" if self.operands else "")
        _print_decorations(p, self.decorations, True)
        p.write(">")


@memoized
def _body(struct: StructType) -> tuple[Type, ...]:
    def unfold(term: Term, enclosing: tuple[str, ...]) -> Any:
        if isinstance(term, StructType) and term.name is not None:
            if term.name in enclosing:
                return StructType(name=term.name, is_reference=True)
            enclosing = (*enclosing, term.name)
            term = struct if term.is_reference and term.name == struct.name else term
        children = term.children()
        return term.with_children(tuple(unfold(child, enclosing) for child in children)) if children else term

    return tuple(unfold(member, ()) for member in struct.members)


def parse_unknown_type(p: TermParser) -> Type:
    start = p.start
    raise p.error(f"unknown SPIR-V type: {p.parse_keyword()}", start)
