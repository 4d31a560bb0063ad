"""Gives a model the signature of a C procedure: it takes memrefs for its inputs, and then for the outputs to fill."""

from __future__ import annotations

from brogue.dialects import bufferization, pd
from brogue.dialects.func import Func
from brogue.ir.builder import building_at_start, building_before
from brogue.ir.core import Value
from brogue.ir.types import I1, I8, FunctionType, MemRefType, RankedTensorType


def pass_booleans_as_bytes(function: Func) -> None:
    """For a function that is still of `pd` ops."""
    body = function.body.entry
    for argument in body.arguments:
        if isinstance(type := argument.type, RankedTensorType) and type.element_type is I1:
            with building_at_start(body):
                cast = pd.Cast(argument, result_types=[type])
            argument.replace_uses_with(cast.result)
            cast.x = argument
            argument.set_type(type.clone(element_type=I8))
    with building_before(body.terminator):
        body.terminator.set_operands([*map(_as_bytes, body.terminator.operands)])
    function.function_type = FunctionType(body.argument_types, body.terminator.operand_types)


def _as_bytes(value: Value) -> Value:
    if not isinstance(type := value.type, RankedTensorType) or type.element_type is not I1:
        return value
    return pd.Cast(value, result_types=[type.clone(element_type=I8)]).result


def pass_buffers(function: Func) -> None:
    body = function.body.entry
    for argument in body.arguments:
        type = argument.type
        with building_at_start(body):
            contents = bufferization.ToTensor(argument, True, result_types=[type])
        argument.replace_uses_with(contents.result)
        contents.set_operands([argument])
        argument.set_type(MemRefType(type.shape, type.element_type))
    for value in body.terminator.operands:
        output = body.add_argument(MemRefType(value.type.shape, value.type.element_type), function.location)
        with building_before(body.terminator):
            bufferization.MaterializeInDestination(value, output, writable=True, result_types=[])
    body.terminator.set_operands([])
    function.arg_attrs = function.res_attrs = None
    function.function_type = FunctionType(body.argument_types, [])
