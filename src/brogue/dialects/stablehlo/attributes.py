"""The dialect's attributes that have several fields."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.declare import ArrayKind, DialectAttr, TermParser, TermPrinter, parameter
from brogue.declare.parameters import TermKind
from brogue.dialects.stablehlo.enums import ResultAccuracyModeAttr
from brogue.ir.attributes import ArrayAttr
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import DYNAMIC, FloatType
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, Self


def bracketed(numbers: Sequence[object]) -> str:
    return f"[{', '.join(map(str, numbers))}]"


class _Dimensions(ArrayKind):
    """Integers between square brackets."""

    def accept(self, p: TermParser) -> tuple[int, ...] | None:
        return self.parse(p) if p.spelling == "[" else None

    def parse(self, p: TermParser) -> tuple[int, ...]:
        return tuple(p.parse_list(p.parse_integer, "["))

    def print(self, p: TermPrinter, value: tuple[int, ...]) -> None:
        p.write(bracketed(value))


DIMENSIONS = _Dimensions(int)


def parse_entries(p: TermParser, readers: dict[str, Callable[[], Any]], closer: str) -> dict[str, Any]:
    """`name = value` in any order, up to and including `closer`. A comma may follow the last entry."""
    found: dict[str, Any] = {}
    while not p.accept(closer):
        start, name = p.start, p.accept_keyword(tuple(readers))
        if name is None:
            raise p.error(f"expected one of: {', '.join(f'`{each}`' for each in readers)}")
        if name in found:
            raise p.error(f"duplicated `{name}` entry", start)
        p.expect("=")
        found[name] = readers[name]()
        if p.spelling != closer:
            p.expect(",")
    return found


class Record(DialectAttr):
    """An attribute that is written as its named fields, without those that have their defaults."""

    @classmethod
    def parse_fields(cls, p: TermParser) -> Self:
        readers: dict[str, Any] = {
            name: lambda kind=each.kind: kind.parse(p) for name, each in cls.SPEC.parameters.items()
        }
        return cls(**parse_entries(p, readers, ">"))

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        return cls.parse_fields(p)

    def print_fields(self, p: TermPrinter) -> None:
        shown = [each for each in self.SPEC.parameters.values() if each.is_present(getattr(self, each.field))]
        for at, each in enumerate(shown):
            p.write(f"{', ' if at else ''}{each.name} = ")
            each.kind.print(p, getattr(self, each.field))

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        self.print_fields(p)
        p.write(">")


class DotDimensionNumbers(Record, name="stablehlo.dot"):
    """The dimensions that a product keeps as batches, and those that it sums over."""

    lhs_batching_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    rhs_batching_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    lhs_contracting_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    rhs_contracting_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())


class GatherDimensionNumbers(Record, name="stablehlo.gather"):
    """How the indices of a gather select slices, and where those go in the result."""

    offset_dims: Sequence[int] = parameter(DIMENSIONS, default=())
    collapsed_slice_dims: Sequence[int] = parameter(DIMENSIONS, default=())
    operand_batching_dims: Sequence[int] = parameter(DIMENSIONS, default=())
    start_indices_batching_dims: Sequence[int] = parameter(DIMENSIONS, default=())
    start_index_map: Sequence[int] = parameter(DIMENSIONS, default=())
    index_vector_dim: int = parameter(int, default=0)


class ScatterDimensionNumbers(Record, name="stablehlo.scatter"):
    """How the indices of a scatter place the windows of its updates."""

    update_window_dims: Sequence[int] = parameter(DIMENSIONS, default=())
    inserted_window_dims: Sequence[int] = parameter(DIMENSIONS, default=())
    input_batching_dims: Sequence[int] = parameter(DIMENSIONS, default=())
    scatter_indices_batching_dims: Sequence[int] = parameter(DIMENSIONS, default=())
    scatter_dims_to_operand_dims: Sequence[int] = parameter(DIMENSIONS, default=())
    index_vector_dim: int = parameter(int, default=0)


class ConvDimensionNumbers(Record, name="stablehlo.conv"):
    """The layouts of a convolution's input, kernel and output, as in `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`."""

    input_batch_dimension: int = parameter(int, default=0)
    input_feature_dimension: int = parameter(int, default=0)
    input_spatial_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    kernel_input_feature_dimension: int = parameter(int, default=0)
    kernel_output_feature_dimension: int = parameter(int, default=0)
    kernel_spatial_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    output_batch_dimension: int = parameter(int, default=0)
    output_feature_dimension: int = parameter(int, default=0)
    output_spatial_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())

    @property
    def layouts(self) -> tuple[list[int], list[int], list[int]]:
        """For the input, the kernel and the output: its two lettered dimensions, and then the spatial ones."""
        kernel = [self.kernel_input_feature_dimension, self.kernel_output_feature_dimension]
        return (
            [self.input_batch_dimension, self.input_feature_dimension, *self.input_spatial_dimensions],
            [*kernel, *self.kernel_spatial_dimensions],
            [self.output_batch_dimension, self.output_feature_dimension, *self.output_spatial_dimensions],
        )

    @property
    def letters(self) -> str | None:
        """The short form, which can express only layouts that name each dimension once."""
        texts = []
        for layout, letters in zip(self.layouts, ["bf", "io", "bf"], strict=True):
            if sorted(layout) != list(range(len(layout))):
                return None
            names = dict(zip(layout, [*letters, *range(len(layout) - 2)], strict=True))
            texts.append(bracketed([names[at] for at in range(len(layout))]))
        return "{}x{}->{}".format(*texts)

    @classmethod
    def parse_letters(cls, p: TermParser) -> Self:
        fields = _parse_layout(p, "bf")
        p.expect("x")
        fields += _parse_layout(p, "io")
        p.expect("->")
        return cls(*fields, *_parse_layout(p, "bf"))

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        if p.accept("raw"):
            return cls.parse_fields(p)
        numbers = cls.parse_letters(p)
        p.expect(">")
        return numbers

    def print(self, p: TermPrinter) -> None:
        letters = self.letters
        p.write(f"<{letters or 'raw '}")
        if letters is None:
            self.print_fields(p)
        p.write(">")


def _parse_layout(p: TermParser, letters: str) -> list[Any]:
    start = p.start
    names = p.parse_list(lambda: p.accept_keyword(tuple(letters)) or p.parse_integer(), "[")
    spatial = range(len(names) - 2)
    if set(names) != {*letters, *spatial}:
        message = f"expected the dimensions {letters[0]} and {letters[1]}, and spatial dimensions from 0, once each"
        raise p.error(message, start)
    place = {name: at for at, name in enumerate(names)}
    return [place[letters[0]], place[letters[1]], [place[each] for each in spatial]]


class DotAlgorithm(DialectAttr, name="stablehlo.dot_algorithm", syntax="`<` struct(params) `>`"):
    """The precisions in which a product rounds its operands and adds them up."""

    lhs_precision_type: Type = parameter(Type)
    rhs_precision_type: Type = parameter(Type)
    accumulation_type: Type = parameter(Type)
    lhs_component_count: int = parameter(int)
    rhs_component_count: int = parameter(int)
    num_primitive_operations: int = parameter(int)
    allow_imprecise_accumulation: bool = parameter(bool)

    def verify(self) -> None:
        for name in ("lhs_precision_type", "rhs_precision_type", "accumulation_type"):
            if not isinstance(getattr(self, name), FloatType):
                raise Error(f"{name} must be a floating-point type")
        for name in ("lhs_component_count", "rhs_component_count", "num_primitive_operations"):
            if getattr(self, name) < 1:
                raise Error(f"{name} must be positive")


class ResultAccuracy(Record, name="stablehlo.result_accuracy"):
    """How far the result of a function may be from the exact one."""

    atol: float = parameter(float, default=0.0)
    rtol: float = parameter(float, default=0.0)
    ulps: int = parameter(int, default=0)
    mode: ResultAccuracyModeAttr = parameter(TermKind(ResultAccuracyModeAttr, strip=False), kw_only=True)

    @classmethod
    def parse_fields(cls, p: TermParser) -> Self:
        readers: dict[str, Any] = {
            name: lambda kind=each.kind: kind.parse(p) for name, each in cls.SPEC.parameters.items()
        }
        return cls(**{"mode": ResultAccuracyModeAttr("DEFAULT"), **parse_entries(p, readers, ">")})

    def verify(self) -> None:
        if min(self.atol, self.rtol, self.ulps) < 0:
            raise Error("Negative tolerance")
        if (self.mode.value == "TOLERANCE") != any([self.atol, self.rtol, self.ulps]):
            raise Error(f"Invalid tolerances for ResultAccuracyMode::{self.mode.value}")


class ChannelHandle(DialectAttr, name="stablehlo.channel_handle", syntax="`<` struct(params) `>`"):
    """Pairs the ops that communicate. `type` is 1 between devices, 2 to the host and 3 from it."""

    handle: int = parameter(int)
    type: int = parameter(int)


class OutputOperandAlias(DialectAttr, name="stablehlo.output_operand_alias", syntax="`<` struct(params) `>`"):
    """Says that a result of a custom call uses the memory of an operand."""

    output_tuple_indices: Sequence[int] = parameter(DIMENSIONS)
    operand_index: int = parameter(int)
    operand_tuple_indices: Sequence[int] = parameter(DIMENSIONS)


class Bounds(DialectAttr, name="stablehlo.bounds"):
    """The encoding of a tensor whose dynamic sizes have upper limits. A dimension without one has `DYNAMIC`."""

    bounds: Sequence[int] = parameter(ArrayKind(int))

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        return cls(_parse_bounds(p, "<"))

    def print(self, p: TermPrinter) -> None:
        p.write(f"<{', '.join('?' if each == DYNAMIC else str(each) for each in self.bounds)}>")


def _parse_bounds(p: TermParser, opener: str) -> list[int]:
    return p.parse_list(lambda: DYNAMIC if p.accept("?") else p.parse_integer(), opener)


def parse_attribute(p: TermParser) -> Attribute:
    """`Bounds` has a second spelling."""
    if not p.accept("type_extensions"):
        raise p.error(f"unknown attribute `{p.spelling}` in dialect `stablehlo`")
    for text in ("<", "bounds", "="):
        p.expect(text)
    bounds = _parse_bounds(p, "[")
    p.expect(">")
    return Bounds(bounds)


class SubAxisInfo(DialectAttr, name="stablehlo.sub_axis_info", syntax="`(` $pre_size `)` `` $size"):
    """A part of an axis of a mesh."""

    pre_size: int = parameter(int)
    size: int = parameter(int)


class AxisRef(DialectAttr, name="stablehlo.axis_ref", syntax="`<` struct(params) `>`"):
    """Names an axis of a mesh, or a part of one."""

    name: str = parameter(str)
    sub_axis_info: SubAxisInfo | None = parameter(SubAxisInfo, default=None)


class MeshAxis(DialectAttr, name="stablehlo.mesh_axis", syntax="`<` struct(params) `>`"):
    """An axis of a mesh, with the number of devices along it."""

    name: str = parameter(str)
    size: int = parameter(int)


class Mesh(
    DialectAttr,
    name="stablehlo.mesh",
    syntax="`<` `axes` `` `=` `` `[` $axes `]` (`,` `device_ids` `` `=` `` $device_ids^)? `>`",
):
    """Devices arranged along named axes."""

    axes: Sequence[MeshAxis] = parameter(ArrayKind(MeshAxis))
    device_ids: DenseElementsAttr | None = parameter(DenseElementsAttr, default=None)


class ReplicaGroupMeshAxes(DialectAttr, name="stablehlo.replica_group_mesh_axes", syntax="`<` struct(params) `>`"):
    """Groups of devices, given as the axes of a mesh along which they lie."""

    mesh: Attribute = parameter(Attribute)
    axes: ArrayAttr = parameter(ArrayAttr)
