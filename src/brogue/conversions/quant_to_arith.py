"""`--lower-quant-ops` and `--strip-func-quant-types`, and the rules with which `quant` compiles.

Quantizing divides by the scale, rounds half to even, adds the zero point and clamps; dequantizing subtracts and
multiplies. The integers pass through a float that holds them exactly. For a tensor this is the body of a
`linalg.generic`, which reads each element's scale and zero point from constants. A quantized type becomes its storage.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from brogue.dialects import arith, func, linalg, math, quant, tensor
from brogue.dialects.quant.ops import Cast
from brogue.dialects.quant.types import StoredType, UniformType
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import AffineExpr, constant, dim
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Type
from brogue.ir.types import (
    DYNAMIC,
    F32,
    F64,
    FloatType,
    IntegerType,
    RankedTensorType,
    TensorType,
    UnrankedTensorType,
    element_type_or_self,
)
from brogue.passes import define_pass
from brogue.rewrite import ConversionRewriter, Operands, Rewriter, RuleSet, Target, TypeConverter, convert, retype
from brogue.support.integers import to_signed

V = Value[Any]

_ARITHMETIC: Final = RuleSet(mirror=False)
TYPES: Final = TypeConverter()
TYPES.on(StoredType)(lambda type: IntegerType(type.storage_type.width))


@define_pass("lower-quant-ops", title="LowerQuantOps")
def lower_quant_ops(op: Operation) -> bool:
    """Rewrite `quant.qcast` and `quant.dcast` as arithmetic on the stored integers."""
    return convert(op, _ARITHMETIC, Target().illegal(quant.QuantizeCast, quant.DequantizeCast))


@define_pass("strip-func-quant-types", title="StripFuncQuantTypes")
def strip_func_quant_types(op: Operation) -> bool:
    """Make functions take and give the integers that store quantized values."""
    types, rules = TypeConverter(), RuleSet()
    types.on(StoredType, TensorType)(_storage_of)
    types.materializer(lambda values, wanted, rewriter: quant.StorageCast(values[0], result_types=wanted))
    rules.convert(func.Func, func.Call, func.Return)(retype)
    return convert(op, rules, Target().legal(func.Func, func.Call, func.Return, when=types.is_legal), types)


def _storage_of(type: Type) -> Type:
    element = element_type_or_self(type)
    if not isinstance(element, StoredType):
        return type
    return type.clone(element_type=element.storage_type) if isinstance(type, TensorType) else element.storage_type


class _Table(NamedTuple):
    """Scales and zero points, in row-major order, and which of them an element of the quantized tensor has."""

    shape: Sequence[int]
    scales: Sequence[float]
    zero_points: Sequence[int]
    place: Sequence[AffineExpr]


def _table_of(type: UniformType) -> _Table:
    if isinstance(type, quant.UniformQuantizedType):
        return _Table([], [type.scale], [type.zero_point], [])
    if isinstance(type, quant.UniformQuantizedPerAxisType):
        return _Table([len(type.scales)], type.scales, type.zero_points, [dim(type.quantized_dimension)])
    assert isinstance(type, quant.UniformQuantizedSubChannelType)
    shape, blocks = type.scales.shaped_type.shape, dict(zip(type.quantized_dimensions, type.block_sizes, strict=True))
    zero_points = type.zero_points.bit_patterns()
    if type.is_signed:
        zero_points = [to_signed(bits, type.storage_type.width) for bits in zero_points]
    place = [dim(at) // blocks[at] if at in blocks else constant(0) for at in range(len(shape))]
    return _Table(shape, type.scales.values(), zero_points, place)


def _working_type(type: UniformType) -> FloatType:
    exact = F32 if type.storage_type.width < F32.format.precision else F64
    return max(exact, type.expressed_type, key=lambda each: each.width)


def _as_float(value: V, type: FloatType) -> V:
    if value.type is type:
        return value
    return (arith.ExtF if value.type.width < type.width else arith.TruncF).build(value, type).result


def _compute(op: Cast, type: UniformType, value: V, scale: V, zero_point: V) -> V:
    working = zero_point.type
    if isinstance(op, quant.DequantizeCast):
        stored = (arith.SIToFP if type.is_signed else arith.UIToFP).build(value, working)
        return _as_float((stored - zero_point) * _as_float(scale, working), type.expressed_type)
    nearest = math.RoundEven(_as_float(value, working) / _as_float(scale, working)) + zero_point
    clamped = arith.MinNumF(arith.MaxNumF(nearest, type.storage_type_min), type.storage_type_max)
    return (arith.FPToSI if type.is_signed else arith.FPToUI).build(clamped, type.storage_type).result


def _compute_each(op: Cast, type: UniformType, source: V) -> V:
    table = _table_of(type)
    columns = ((table.scales, type.expressed_type), (table.zero_points, _working_type(type)))
    if not isinstance(source.type, RankedTensorType):
        return _compute(op, type, source, *[arith.constant(numbers[0], each).result for numbers, each in columns])
    tables = [DenseElementsAttr(RankedTensorType(table.shape, each), numbers) for numbers, each in columns]
    inputs = [source, *(arith.Constant(each, result_types=[each.type]).result for each in tables)]
    shape, rank = source.type.shape, source.type.rank
    sizes = [tensor.Dim(source, at).result for at, size in enumerate(shape) if size == DYNAMIC]
    empty = tensor.Empty(sizes, result_types=[_storage_of(op.result.type)])
    same, lookup = AffineMap.identity(rank), AffineMap(rank, 0, table.place)
    loop = linalg.Generic(inputs, [empty], [same, lookup, lookup, same], ["parallel"] * rank)
    with loop as (value, scale, zero_point, _):
        linalg.Yield([_compute(op, type, value, scale, zero_point)])
    return loop.result


@_ARITHMETIC.on(quant.QuantizeCast, quant.DequantizeCast)
def spell_out(op: quant.QuantizeCast | quant.DequantizeCast, rewriter: ConversionRewriter) -> Operation | V | None:
    type = op.element_types()[0]
    if not isinstance(type, UniformType) or not type.storage_type.is_signless:
        rewriter.decline("only a uniform type with storage such as 'i8' or 'u8' says how to convert")
        return None
    if isinstance(op.input.type, UnrankedTensorType):
        rewriter.decline("the tensor must have a rank")
        return None
    if isinstance(op, quant.QuantizeCast):
        return quant.StorageCast(_compute_each(op, type, op.input), result_types=op.result_types)
    return _compute_each(op, type, quant.StorageCast(op.input, result_types=[_storage_of(op.input.type)]).result)


RULES: Final = RuleSet() + _ARITHMETIC


@RULES.convert(quant.StorageCast)
def keep_bits(op: quant.StorageCast, operands: Operands, rewriter: Rewriter) -> V:
    stored: V = operands[0]
    return stored
