"""The `quant` dialect: types for integers that stand for floats, and casts to and from them.

`types` declares the types and their syntax, with `storage` for the integers that hold them, and `bytecode` has their
binary form. `ops` declares the three casts, and `rules` folds those that undo each other.
"""

from brogue.dialects.quant.bytecode import decode_type, encode_type
from brogue.dialects.quant.ops import DequantizeCast, QuantizeCast, StorageCast
from brogue.dialects.quant.types import (
    AnyQuantizedType,
    CalibratedQuantizedType,
    QuantizedType,
    UniformQuantizedPerAxisType,
    UniformQuantizedSubChannelType,
    UniformQuantizedType,
    parse_type,
)
from brogue.ir.dialect import Dialect

DIALECT = Dialect(
    "quant",
    [QuantizeCast, DequantizeCast, StorageCast, AnyQuantizedType, CalibratedQuantizedType, UniformQuantizedType],
    parse_type=parse_type,
    decode_type=decode_type,
    encode_type=encode_type,
    rules="brogue.dialects.quant.rules",
    lowering="brogue.conversions.quant_to_arith",
    summary="Quantized numbers",
)
# These share the mnemonic `uniform`, whose class reads all three.
UniformQuantizedPerAxisType.SPEC.dialect = UniformQuantizedSubChannelType.SPEC.dialect = DIALECT

__all__ = [
    "DIALECT",
    "AnyQuantizedType",
    "CalibratedQuantizedType",
    "DequantizeCast",
    "QuantizeCast",
    "QuantizedType",
    "StorageCast",
    "UniformQuantizedPerAxisType",
    "UniformQuantizedSubChannelType",
    "UniformQuantizedType",
]
