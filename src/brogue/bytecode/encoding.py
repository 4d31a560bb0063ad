"""The numbers that the format fixes."""

from __future__ import annotations

from typing import Final

MAGIC: Final = b"ML\xefR"
PADDING: Final = b"\xcb"
PRODUCER_PREFIX: Final = "brogue "

# The version that brought each feature.
DIALECT_VERSIONS: Final = 1
REGION_SECTIONS: Final = 2
USE_ORDERS: Final = 3
OPTIONAL_ARGUMENT_LOCATIONS: Final = 4  # and a count of the op names
PROPERTIES: Final = 5
SPARSE_SEGMENTS: Final = 6
LATEST_VERSION: Final = 6

STRING_SECTION: Final = 0
DIALECT_SECTION: Final = 1
TERM_SECTION: Final = 2
TERM_OFFSET_SECTION: Final = 3
IR_SECTION: Final = 4
RESOURCE_SECTION: Final = 5
RESOURCE_OFFSET_SECTION: Final = 6
DIALECT_VERSION_SECTION: Final = 7
PROPERTY_SECTION: Final = 8
ALIGNED_SECTION: Final = 0x80
SECTION_NAMES: Final = (
    "String Dialect AttrType AttrTypeOffset IR Resource ResourceOffset DialectVersions Properties".split()
)

# Which parts an op has.
HAS_ATTRIBUTES: Final = 1
HAS_RESULTS: Final = 2
HAS_OPERANDS: Final = 4
HAS_SUCCESSORS: Final = 8
HAS_REGIONS: Final = 16
HAS_USE_ORDERS: Final = 32
HAS_PROPERTIES: Final = 64

BLOB_RESOURCE: Final = 0
BOOL_RESOURCE: Final = 1
STRING_RESOURCE: Final = 2

# The builtin dialect's attributes.
ARRAY: Final = 0
DICTIONARY: Final = 1
STRING: Final = 2
TYPED_STRING: Final = 3
FLAT_SYMBOL: Final = 4
NESTED_SYMBOL: Final = 5
TYPE: Final = 6
UNIT: Final = 7
INTEGER: Final = 8
FLOAT: Final = 9
CALL_SITE: Final = 10
FILE_POINT: Final = 11
FUSED: Final = 12
FUSED_WITH_METADATA: Final = 13
NAME: Final = 14
UNKNOWN: Final = 15
DENSE_RESOURCE: Final = 16
DENSE_ARRAY: Final = 17
DENSE_NUMBERS: Final = 18
DENSE_STRINGS: Final = 19
SPARSE: Final = 20
DISTINCT: Final = 21
FILE_RANGE: Final = 22

# The builtin dialect's types.
INTEGER_TYPE: Final = 0
FUNCTION_TYPE: Final = 2
COMPLEX_TYPE: Final = 9
MEMREF_TYPE: Final = 10
MEMREF_TYPE_WITH_SPACE: Final = 11
TENSOR_TYPE: Final = 13
TENSOR_TYPE_WITH_ENCODING: Final = 14
TUPLE_TYPE: Final = 15
UNRANKED_MEMREF_TYPE: Final = 16
UNRANKED_MEMREF_TYPE_WITH_SPACE: Final = 17
UNRANKED_TENSOR_TYPE: Final = 18
VECTOR_TYPE: Final = 19
SCALABLE_VECTOR_TYPE: Final = 20
INDEX_TYPE: Final = 1
NONE_TYPE: Final = 12
FLOAT_TYPES: Final = {3: "bf16", 4: "f16", 5: "f32", 6: "f64", 7: "f80", 8: "f128"}
# MLIR after 22, as in jaxlib, has codes for these too, from 21 on. They are read, but written as text.
_LATER_FLOATS: Final = (
    "tf32 f8E5M2 f8E4M3 f8E4M3FN f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ f8E3M4 f4E2M1FN f6E2M3FN f6E3M2FN f8E8M0FNU"
)
READ_FLOAT_TYPES: Final = FLOAT_TYPES | dict(enumerate(_LATER_FLOATS.split(), 21))
SIGNEDNESS: Final = ["signless", "signed", "unsigned"]

_MODULE_FIELD: Final = 30  # where the offset of `mlir_module_serialized` stands among those of an `Exported`


def is_bytecode(data: bytes) -> bool:
    """Whether it is bytecode, or a serialized `jax.export.Exported` that holds some."""
    return data.startswith(MAGIC) or exported_span(data) is not None


def _little(data: bytes, at: int, size: int, signed: bool = False) -> int:
    return int.from_bytes(data[at : at + size], "little", signed=signed) if at >= 0 else 0


def exported_span(data: bytes) -> tuple[int, int] | None:
    """Where the bytecode lies in an `Exported`. That is a FlatBuffers table, which has no mark of its own."""
    table = _little(data, 0, 4)
    offsets = table - _little(data, table, 4, True)
    if table >= len(data) or _little(data, offsets, 2) <= _MODULE_FIELD:
        return None
    field = table + _little(data, offsets + _MODULE_FIELD, 2)
    start = field + _little(data, field, 4) + 4
    return (start, start + _little(data, start - 4, 4)) if data[start : start + len(MAGIC)] == MAGIC else None
