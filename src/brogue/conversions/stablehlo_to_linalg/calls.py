"""Functions, calls, composites and custom calls."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from brogue.conversions.boundary import CUSTOM_CALL, STORED_ELEMENT
from brogue.conversions.stablehlo_to_linalg.elements import storage_type
from brogue.conversions.stablehlo_to_linalg.lapack import built_in_call
from brogue.conversions.stablehlo_to_linalg.lowering import (
    Lowered,
    TensorLowering,
    as_tensor,
    leaf_types,
    leaves,
    lowers,
    regrouped,
)
from brogue.conversions.tensor_loops.loops import V
from brogue.dialects import bufferization, func, memref, stablehlo
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr, TypeAttr
from brogue.ir.builder import Builder
from brogue.ir.core import Operation
from brogue.ir.term import Attribute, Type
from brogue.ir.types import FunctionType, TensorType
from brogue.rewrite import ConversionRewriter, Operands, RuleSet, retype

RULES: Final = RuleSet()

# These only tell XLA where or how to keep a value.
_ANNOTATIONS: Final = ("Sharding", "LayoutConstraint", "annotate_device_placement", "xla.sdy.FuncResultSharding")


@RULES.convert(func.Func)
def _function(op: func.Func, operands: Operands, rewriter: ConversionRewriter) -> Operation | None:
    sides = {"arg_attrs": leaf_types(op.input_types), "res_attrs": leaf_types(op.output_types)}
    copy = retype(op, operands, rewriter)
    if copy is None or op.visibility != "public":
        return copy
    for name, types in sides.items():
        old = getattr(copy, name) or [DictionaryAttr({})] * len(types)
        new = [DictionaryAttr({**own.entries, **_stored(type)}) for own, type in zip(old, types, strict=True)]
        if any(each.entries for each in new):
            copy.set_attribute(name, ArrayAttr(new))
    return copy


def _stored(type: Type) -> dict[str, Attribute]:
    if isinstance(type, TensorType) and storage_type(type.element_type) is not type.element_type:
        return {STORED_ELEMENT: TypeAttr(type.element_type)}
    return {}


def _passed(op: Operation, lowering: TensorLowering) -> list[V]:
    """The operands as a function takes or returns them."""
    pairs = zip(leaves(lowering.get_all(op.operands)), leaf_types(op.operand_types), strict=True)
    return [as_tensor(value) if isinstance(type, TensorType) else value for value, type in pairs]


@RULES.lower(func.Return, stablehlo.Return)
def _return(op: Operation, lowering: TensorLowering) -> None:
    func.Return(_passed(op, lowering))


@RULES.lower(func.Call, stablehlo.Composite)
def _call(op: func.Call | stablehlo.Composite, lowering: TensorLowering) -> tuple[Lowered, ...]:
    callee = op.callee if isinstance(op, func.Call) else op.decomposition
    call = func.Call(callee, _passed(op, lowering), result_types=lowering.types.convert_all(op.result_types))
    return tuple(regrouped(call.results, op.result_types))


def _keywords(op: stablehlo.CustomCall) -> DictionaryAttr:
    for config in op.get_attribute("mhlo.backend_config"), op.backend_config:
        if isinstance(config, DictionaryAttr):
            return config
    text = op.backend_config
    return DictionaryAttr({"backend_config": text} if isinstance(text, StringAttr) and text.value else {})


def _declare(op: stablehlo.CustomCall, buffers: Sequence[V], lowering: TensorLowering) -> func.Func:
    signature = FunctionType(leaf_types(op.operand_types), leaf_types(op.result_types))
    entries = {"target": StringAttr(op.call_target_name), "type": TypeAttr(signature), "keywords": _keywords(op)}
    name = lowering.new_symbol("custom_call." + re.sub(r"[^A-Za-z0-9_]", "_", op.call_target_name))
    with Builder(lowering.module.regions[0].entry):
        type, attributes = FunctionType([each.type for each in buffers], []), {CUSTOM_CALL: DictionaryAttr(entries)}
        return func.Func(name, type, "private", attributes=attributes, location=op.location)


@lowers(RULES, stablehlo.CustomCall)
def _custom_call(op: stablehlo.CustomCall, lowering: TensorLowering) -> tuple[Lowered, ...]:
    """Calls a function that is only declared, on buffers. The JIT asks its user for it."""
    if op.call_target_name in _ANNOTATIONS and tuple(op.operand_types) == tuple(op.result_types):
        return tuple(lowering.get_all(op.operands))
    operands, types = _passed(op, lowering), lowering.result_types(op)
    results = built_in_call(op.call_target_name, operands, _keywords(op), types)
    if results is not None:
        return tuple(regrouped(results, op.result_types))
    inputs = [bufferization.ToBuffer.build(each, read_only=True).result for each in operands]
    outputs = [memref.Alloc.build(type.shape, type.element_type).result for type in types]
    func.Call.build(_declare(op, inputs + outputs, lowering), inputs + outputs)
    results = [bufferization.ToTensor.build(each).result for each in outputs]
    for buffer in outputs:
        memref.Dealloc(buffer)
    return tuple(regrouped(results, op.result_types))
