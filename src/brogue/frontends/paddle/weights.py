"""Reads a .pdiparams file. It holds the weights without their names, in the sorted order of those."""

from __future__ import annotations

import os
import struct
from collections.abc import Hashable, Sequence
from io import BufferedReader

from brogue.frontends.paddle.legacy import described_tensor
from brogue.frontends.paddle.program import Port
from brogue.frontends.paddle.protobuf import Message
from brogue.ir.element_layout import layout_of
from brogue.ir.elements import DenseResourceElementsAttr
from brogue.ir.resources import Resource
from brogue.support.diagnostics import Error, Position

_HEADER = struct.Struct("<IQIi")  # a version, the number of LoD levels, a version, the length of the description


def read_weights(path: str, weights: Sequence[Port]) -> dict[Hashable, DenseResourceElementsAttr]:
    if not weights and not os.path.exists(path):
        return {}
    try:
        with open(path, "rb") as file:
            end = os.fstat(file.fileno()).st_size
            found = {each.key: _read(file, end, each) for each in sorted(weights, key=lambda each: each.name)}
            if file.tell() != end:
                raise Error(f"the file has {end - file.tell()} more bytes than the model's {len(weights)} weights take")
    except OSError as fault:
        raise Error(f"cannot open the weights file '{path}': {fault.strerror}") from None
    except Error as error:
        raise error.at(Position(path)) from None
    return found


def _read(file: BufferedReader, end: int, weight: Port) -> DenseResourceElementsAttr:
    def take(size: int) -> bytes:
        if size > end - file.tell():
            raise Error(f"the file is cut off in the weight '{weight.name}'")
        return file.read(size)

    try:
        *zeros, length = _HEADER.unpack(take(_HEADER.size))
        if any(zeros) or length < 0:
            raise ValueError
        type = described_tensor(Message(take(length)))
    except (ValueError, IndexError):
        raise Error(f"the file is damaged, or holds no weights: '{weight.name}' has no valid header") from None
    if type is not weight.type or not type.has_static_shape:
        raise Error(f"these weights are not the model's: '{weight.name}' is '{weight.type}' there, but '{type}' here")
    size = layout_of(type.element_type).size
    return DenseResourceElementsAttr(type, Resource(weight.name, take(size * type.num_elements), size))
