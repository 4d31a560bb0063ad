"""Custom calls: functions on arrays that a program names, and that the user supplies in Python."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any

from brogue.analysis.symbols import symbol_name
from brogue.conversions.boundary import CUSTOM_CALL
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, FloatAttr, IntegerAttr, StringAttr, TypeAttr
from brogue.ir.core import Operation, position_of
from brogue.ir.elements import DenseArrayAttr, DenseElementsAttr
from brogue.ir.term import Attribute
from brogue.ir.types import FunctionType, MemRefType, RankedTensorType
from brogue.support.diagnostics import Error, Position
from brogue.targets.cpu.entries import describe_type
from brogue.targets.cpu.machine import require


def describe_custom_calls(module: Operation) -> dict[str, Any]:
    """What `with_custom_calls` needs, as JSON, by the symbol of each declaration."""
    found = {}
    for op in module.regions[0].entry.ops:
        call = op.get_attribute(CUSTOM_CALL)
        if not isinstance(call, DictionaryAttr):
            continue
        match call.entries:
            case {"target": StringAttr(target), "type": TypeAttr(FunctionType() as type), "keywords": keywords}:
                place = position_of(op)
                found[symbol_name(op) or ""] = {
                    "target": target,
                    "count": len(type.inputs),
                    "arrays": [_describe_array(op, each) for each in (*type.inputs, *type.results)],
                    "keywords": _plain(keywords),
                    "place": place and [place.file, place.line, place.column, place.excerpt],
                }
    return found


def _describe_array(op: Operation, type: Any) -> dict[str, Any]:
    described = describe_type(MemRefType(type.shape, type.element_type)) if isinstance(type, RankedTensorType) else {}
    if not described.get("dtype"):
        raise op.error(f"a custom call cannot pass '{type}' to Python", named=False)
    return described


def _plain(attribute: Attribute) -> Any:
    if isinstance(attribute, DictionaryAttr):
        return {name: _plain(each) for name, each in attribute.entries.items()}
    if isinstance(attribute, ArrayAttr):
        return [_plain(each) for each in attribute.elements]
    if isinstance(attribute, IntegerAttr):
        return bool(attribute.value) if attribute.width == 1 else attribute.value
    if isinstance(attribute, DenseArrayAttr):
        return list(attribute.values)
    if isinstance(attribute, DenseElementsAttr) and attribute.layout.parts == 1:
        return attribute.values()
    return attribute.value if isinstance(attribute, FloatAttr | StringAttr) else str(attribute)


def with_custom_calls(symbols: Mapping[str, Any], calls: Mapping[str, Any]) -> dict[str, Any]:
    """In place of the Python function for each target, a ctypes function for each declaration that has that target."""
    targets = {call["target"] for call in calls.values()}
    found = {name: symbol for name, symbol in symbols.items() if name not in targets}
    for name, call in calls.items():
        function = symbols.get(call["target"])
        if not callable(function) or isinstance(function, ctypes._CFuncPtr):  # type: ignore[attr-defined]
            advice = "give `brogue.jit` a Python function for it in `symbols`"
            raise _error(call, f"is not one that brogue has; {advice}")
        found[name] = _callback(call, function)
    return found


def _error(call: dict[str, Any], message: str) -> Error:
    return Error(f"the custom call '{call['target']}' {message}", call["place"] and Position(*call["place"]))


def _callback(call: dict[str, Any], function: Callable[..., Any]) -> Any:
    numpy, array_at = require("numpy"), require("brogue.targets.cpu.buffers").array_at
    described, count = call["arrays"], call["count"]
    starts = [0, *accumulate(3 + 2 * len(each["shape"]) for each in described)]  # of the descriptors

    def callback(*words: int) -> None:
        arrays = [array_at(each, words[at + 1], words[at + 2]) for each, at in zip(described, starts, strict=False)]
        # The function may keep or change its arguments, so it gets copies.
        returned = function(*[each.copy() for each in arrays[:count]], **call["keywords"])
        outputs = arrays[count:]
        if not outputs:
            return
        is_several = isinstance(returned, tuple) or (isinstance(returned, list) and len(outputs) > 1)
        results = [numpy.asarray(each) for each in (returned if is_several else [returned])]
        wanted, got = (", ".join(f"{each.dtype}{list(each.shape)}" for each in side) for side in (outputs, results))
        if wanted != got:
            raise _error(call, f"must return {wanted}, but its function returned {got}")
        for output, result in zip(outputs, results, strict=True):
            output[...] = result

    return ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * starts[-1])(callback)
