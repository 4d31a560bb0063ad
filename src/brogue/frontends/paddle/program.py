"""A model as both formats describe it, in the terms of the legacy one, before any op is built."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, F16, F32, F64, I1, I8, I16, I32, I64, IntegerType, RankedTensorType
from brogue.support.diagnostics import Error

# Each element type, with its legacy number, its name in PIR's attributes, and its name in PIR's types.
_DTYPES: list[tuple[Type, int, str, str]] = [
    (I1, 0, "bool", "t_bool"),
    (I16, 1, "int16", "t_i16"),
    (I32, 2, "int32", "t_i32"),
    (I64, 3, "int64", "t_i64"),
    (F16, 4, "float16", "t_f16"),
    (F32, 5, "float32", "t_f32"),
    (F64, 6, "float64", "t_f64"),
    (IntegerType(8, "unsigned"), 20, "uint8", "t_ui8"),
    (I8, 21, "int8", "t_i8"),
]
_MOST_DIMENSIONS = 9  # Paddle's own limit


class Node(NamedTuple):
    """An op. `kind` is its legacy name, and `spelling` the one in the file. A parameter that comes as tensors is in
    `inputs`, under the name of its attribute."""

    kind: str
    spelling: str
    inputs: dict[str, list[Hashable]]
    outputs: list[Hashable]
    attributes: dict[str, Any]


class Port(NamedTuple):
    """An input or a weight."""

    key: Hashable
    name: str
    type: RankedTensorType


class Program(NamedTuple):
    """`outputs` holds the key and the name of each."""

    inputs: list[Port]
    weights: list[Port]
    nodes: list[Node]
    outputs: list[tuple[Hashable, str]]


def element_type(code: object) -> Type:
    for type, *codes in _DTYPES:
        if code in codes:
            return type
    raise Error(f"the dtype {code!r} is not supported")


def tensor_type(sizes: Sequence[int], dtype: object) -> RankedTensorType:
    if len(sizes) > _MOST_DIMENSIONS or not all(type(size) is int and -1 <= size < 1 << 62 for size in sizes):
        raise Error(f"{sizes[: _MOST_DIMENSIONS + 1]} is not the shape of a tensor")
    return RankedTensorType([DYNAMIC if size == -1 else size for size in sizes], element_type(dtype))
