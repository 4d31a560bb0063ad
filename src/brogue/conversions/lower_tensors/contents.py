"""Tells whether there are tensors to lower."""

from __future__ import annotations

from brogue.interfaces.calls import FunctionLike
from brogue.ir.core import Operation, nested_ops
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type
from brogue.ir.types import TensorType


def contents_of(root: Operation) -> tuple[set[OpSpec], bool]:
    """The kinds of op in `root`, and whether a value or a signature there has a tensor."""
    specs: set[OpSpec] = set()
    types: set[Type] = set()
    for op in nested_ops(root, False):
        specs.add(op.spec)
        types.update(op.result_types)
        if op.regions and isinstance(op, FunctionLike):
            types.update(op.input_types, op.output_types)
    return specs, any(isinstance(type, TensorType) for type in types)
