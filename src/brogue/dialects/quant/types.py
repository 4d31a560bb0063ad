"""The quantized types, whose values are integers that stand for floats."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, Self, TypeVar, cast

from brogue.declare import ArrayKind, DialectType, TermParser, TermPrinter, parameter
from brogue.dialects.quant.storage import Storage, full_range, parse_storage
from brogue.ir.attributes import FloatAttr
from brogue.ir.elements import DenseElementsAttr, dense_from_bits
from brogue.ir.term import Type
from brogue.ir.types import FloatType, IntegerType, RankedTensorType
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed, to_unsigned

T = TypeVar("T")
Pair = tuple[float, int]
"""A scale and a zero point."""


class QuantizedType(DialectType):
    """The base of all quantized types."""


class StoredType(QuantizedType):
    """A quantized type that says which integers hold its values. Their range defaults to the whole of the type's."""

    storage_type: IntegerType = parameter(IntegerType)
    is_signed: bool = parameter(bool, default=True, kw_only=True)
    storage_type_min: int = parameter(int, default=0, kw_only=True)
    storage_type_max: int = parameter(int, default=0, kw_only=True)

    def __new__(cls, storage_type: IntegerType, *args: Any, is_signed: bool = True, **keywords: Any) -> Self:
        least, greatest = full_range(min(getattr(storage_type, "width", 1), 63), is_signed)
        limits = {"storage_type_min": least, "storage_type_max": greatest}
        return super().__new__(cls, storage_type, *args, is_signed=is_signed, **limits | keywords)

    @classmethod
    def stored_in(cls, storage: Storage, *parameters: Any) -> Self:
        limits = {"storage_type_min": storage.min, "storage_type_max": storage.max}
        return cls(storage.type, *parameters, is_signed=storage.is_signed, **limits)

    @property
    def storage(self) -> Storage:
        return Storage(self.storage_type, self.is_signed, self.storage_type_min, self.storage_type_max)

    @property
    def storage_type_integral_width(self) -> int:
        return self.storage_type.width

    def verify(self) -> None:
        self.storage.verify()


class AnyQuantizedType(StoredType, name="quant.any"):
    """Integers whose mapping to floats is not stated: `!quant.any<i8:f32>`."""

    expressed_type: FloatType | None = parameter(FloatType, default=None)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        start = p.name_start
        p.expect("<")
        storage = parse_storage(p)
        expressed = _parse_float_type(p) if p.accept(":") else None
        p.expect(">")
        return _checked(p, start, lambda: cls.stored_in(storage, expressed))

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        self.storage.print(p)
        if self.expressed_type is not None:
            p.write(":")
            p.type(self.expressed_type)
        p.write(">")


class CalibratedQuantizedType(QuantizedType, name="quant.calibrated"):
    """Floats that were seen to lie in a range, and have no storage yet: `!quant.calibrated<f32<-1.0:1.0>>`."""

    expressed_type: FloatType = parameter(FloatType)
    min: float = parameter(float)
    max: float = parameter(float)

    def verify(self) -> None:
        if self.max <= self.min:
            raise Error(f"illegal min and max: ({self.min:e}:{self.max:e})")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        start = p.name_start
        p.expect("<")
        expressed = _parse_float_type(p)
        p.expect("<")
        least = p.parse_float().value
        p.expect(":")
        greatest = p.parse_float().value
        p.expect(">")
        p.expect(">")
        return _checked(p, start, lambda: cls(expressed, least, greatest))

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        p.type(self.expressed_type)
        p.write("<")
        p.float(FloatAttr(self.min))
        p.write(":")
        p.float(FloatAttr(self.max))
        p.write(">>")


class UniformType(StoredType):
    """The base of the three types written `!quant.uniform`, where `n` stands for `(n - zero_point) * scale`."""

    expressed_type: FloatType = parameter(FloatType)

    @classmethod
    def parse(cls, p: TermParser) -> Any:
        start = p.name_start
        p.expect("<")
        storage = parse_storage(p)
        p.expect(":")
        expressed = _parse_float_type(p)
        make: Callable[..., UniformType]
        if not p.accept(":"):
            make, parameters = UniformQuantizedType.stored_in, _parse_per_tensor(p, expressed)
        elif p.spelling == "{":
            make, parameters = UniformQuantizedSubChannelType.stored_in, _parse_per_block(p, storage, expressed)
        else:
            make, parameters = UniformQuantizedPerAxisType.stored_in, _parse_per_axis(p, expressed)
        p.expect(">")
        return _checked(p, start, lambda: make(storage, expressed, *parameters))

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        self.storage.print(p)
        p.write(":")
        p.type(self.expressed_type)
        self.print_scales(p)
        p.write(">")

    def print_scales(self, p: TermPrinter) -> None:
        raise NotImplementedError


class UniformQuantizedType(UniformType, name="quant.uniform"):
    """Integers with one scale and zero point: `!quant.uniform<i8:f32, 0.5:3>`.

    With an axis, as in `<i8:f32:1, {0.5:3, 2.0}>`, it is a `UniformQuantizedPerAxisType`, which has them for each index
    along that axis. With block sizes, as in `<i8:f32:{1:2}, {{0.5, 2.0}}>`, it is a `UniformQuantizedSubChannelType`,
    which has them for each block.
    """

    scale: float = parameter(float)
    zero_point: int = parameter(int, default=0)

    def verify(self) -> None:
        super().verify()
        _verify_scale(self.scale, self.expressed_type)

    def print_scales(self, p: TermPrinter) -> None:
        p.write(", ")
        _print_pair(p, FloatAttr(self.scale), self.zero_point)


class UniformQuantizedPerAxisType(UniformType, name="quant.uniform"):
    """Integers with a scale and a zero point for each index along one axis of their tensor."""

    scales: tuple[float, ...] = parameter(ArrayKind(float))
    zero_points: tuple[int, ...] = parameter(ArrayKind(int))
    quantized_dimension: int = parameter(int)

    def verify(self) -> None:
        super().verify()
        if not self.scales or len(self.scales) != len(self.zero_points):
            raise Error(f"illegal number of scales and zeroPoints: {len(self.scales)}, {len(self.zero_points)}")
        for scale in self.scales:
            _verify_scale(scale, self.expressed_type)
        _verify_dimension(self.quantized_dimension)

    def print_scales(self, p: TermPrinter) -> None:
        p.write(f":{self.quantized_dimension}, ")
        for index, (scale, zero_point) in enumerate(zip(self.scales, self.zero_points, strict=True)):
            p.write("," if index else "{")
            _print_pair(p, FloatAttr(scale), zero_point)
        p.write("}")


class UniformQuantizedSubChannelType(UniformType, name="quant.uniform"):
    """Integers with a scale and a zero point for each block of their tensor.

    The blocks have `block_sizes` along `quantized_dimensions`, and span the other dimensions whole.
    """

    scales: DenseElementsAttr = parameter(DenseElementsAttr)
    zero_points: DenseElementsAttr = parameter(DenseElementsAttr)
    quantized_dimensions: tuple[int, ...] = parameter(ArrayKind(int))
    block_sizes: tuple[int, ...] = parameter(ArrayKind(int))

    def verify(self) -> None:
        super().verify()
        scales, zero_points = self.scales.shaped_type, self.zero_points.shaped_type
        for name, given, role, wanted in (
            ("scale", scales.element_type, "expressed", self.expressed_type),
            ("zero point", zero_points.element_type, "storage", self.storage_type),
        ):
            if given is not wanted:
                raise Error(f"type of {name} values '{given}' must match the {role} type '{wanted}'")
        if scales.shape != zero_points.shape or not scales.shape or 0 in scales.shape:
            shapes = " vs ".join(", ".join(map(str, each.shape)) for each in (scales, zero_points))
            raise Error(f"shape of scales and zeroPoints ({shapes}) does not match")
        if len(self.quantized_dimensions) != len(self.block_sizes):
            counts = f"{len(self.quantized_dimensions)} vs {len(self.block_sizes)}"
            raise Error(f"number of quantized dimensions and block sizes ({counts}) does not match")
        for dimension in self.quantized_dimensions:
            _verify_dimension(dimension)
        for size in self.block_sizes:
            if size <= 0:
                raise Error(f"illegal block size: {size}")

    def print_scales(self, p: TermPrinter) -> None:
        blocks = zip(self.quantized_dimensions, self.block_sizes, strict=True)
        p.write(":{" + ", ".join(f"{dimension}:{size}" for dimension, size in blocks) + "}, ")
        shape = self.scales.shaped_type.shape
        periods = [prod(shape[axis:]) for axis in range(len(shape))]
        for index, bits in enumerate(self.zero_points.bit_patterns()):
            p.write((", " if index else "") + "{" * sum(index % period == 0 for period in periods))
            # As in MLIR, the zero points of unsigned storage are shown as signed too.
            _print_pair(p, cast(FloatAttr, self.scales.element(index)), to_signed(bits, self.storage_type.width))
            p.write("}" * sum((index + 1) % period == 0 for period in periods))


def _verify_dimension(dimension: int) -> None:
    if not 0 <= dimension < 1 << 31:
        raise Error(f"illegal quantized dimension: {dimension}")


def _verify_scale(scale: float, type: FloatType) -> None:
    least, greatest = map(type.format.to_float, (type.format.smallest(), type.format.largest()))
    if scale < least or scale > greatest:
        raise Error(f"scale {scale:e} out of expressed type range [{least:e}, {greatest:e}]")


def _checked(p: TermParser, start: int, make: Callable[[], T]) -> T:
    try:
        return make()
    except Error as error:
        raise p.error(error.message, start) from None


def parse_type(p: TermParser) -> Type:
    """Any quantized type, from its mnemonic on."""
    start, mnemonic = p.start, p.parse_keyword()
    for cls in (AnyQuantizedType, CalibratedQuantizedType, UniformQuantizedType):
        if cls.mnemonic == mnemonic:
            return cls.parse(p)
    raise p.error(f"unknown quantized type {mnemonic}", start)


def _parse_float_type(p: TermParser) -> FloatType:
    start = p.start
    type = p.parse_type()
    if not isinstance(type, FloatType):
        raise p.error("invalid kind of type specified", start)
    return type


def _parse_pair(p: TermParser, expressed: FloatType) -> Pair:
    scale = p.parse_float().value
    _checked(p, p.start, lambda: _verify_scale(scale, expressed))
    return scale, p.parse_integer() if p.accept(":") else 0


def _parse_per_tensor(p: TermParser, expressed: FloatType) -> Sequence[object]:
    p.expect(",")
    return _parse_pair(p, expressed)


def _parse_per_axis(p: TermParser, expressed: FloatType) -> Sequence[object]:
    dimension = p.parse_integer(32)
    p.expect(",")
    p.expect("{")
    pairs = p.parse_list(lambda: _parse_pair(p, expressed))
    p.expect("}")
    return *zip(*pairs, strict=True), dimension


def _parse_per_block(p: TermParser, storage: Storage, expressed: FloatType) -> Sequence[object]:
    def parse_block() -> tuple[int, int]:
        dimension = p.parse_integer(32)
        p.expect(":")
        return dimension, p.parse_integer()

    blocks = p.parse_list(parse_block, "{")
    p.expect(",")
    pairs: list[Pair] = []
    shape = _parse_nested_pairs(p, expressed, pairs)
    scales = [expressed.format.from_float(scale) for scale, _ in pairs]
    zero_points = [to_unsigned(zero_point, storage.type.width) for _, zero_point in pairs]
    return (
        dense_from_bits(RankedTensorType(shape, expressed), scales),
        dense_from_bits(RankedTensorType(shape, storage.type), zero_points),
        [dimension for dimension, _ in blocks],
        [size for _, size in blocks],
    )


def _parse_nested_pairs(p: TermParser, expressed: FloatType, pairs: list[Pair]) -> list[int]:
    """Add the pairs in `{...}` to `pairs`, and give the shape of their nesting."""
    shapes: list[list[int]] = []

    def parse_element() -> None:
        if p.spelling == "{":
            shapes.append(_parse_nested_pairs(p, expressed, pairs))
        else:
            pairs.append(_parse_pair(p, expressed))
            shapes.append([])
        if shapes[-1] != shapes[0]:
            raise p.error("tensor literal is invalid; ranks are not consistent between elements")

    p.descend()
    p.expect("{")
    p.parse_list(parse_element)
    p.expect("}")
    p.depth -= 1
    return [len(shapes), *shapes[0]]


def _print_pair(p: TermPrinter, scale: FloatAttr, zero_point: int) -> None:
    p.float(scale)
    p.write(f":{zero_point}" if zero_point else "")
