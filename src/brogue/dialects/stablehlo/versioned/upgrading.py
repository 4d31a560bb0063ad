"""Puts the ordinary op in the place of each versioned one, leaving out the properties that have their defaults."""

from __future__ import annotations

from brogue.dialects import func, stablehlo
from brogue.dialects.stablehlo.versioned.ops import ordinary_spec, record_of
from brogue.ir.attributes import (
    FALSE,
    UNIT,
    ArrayAttr,
    DictionaryAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Region
from brogue.ir.elements import DenseArrayAttr, DenseElementsAttr
from brogue.ir.spec import Property
from brogue.ir.term import Attribute
from brogue.ir.types import I1, I64, NONE, IntegerType
from brogue.support.diagnostics import Error
from brogue.support.hints import Any

_MOST_DIMENSIONS = 1 << 16  # a splat can claim any size in a few bytes

# An optional list is left out if all its entries have this value.
_USUAL_ENTRY: dict[str, object] = {
    **dict.fromkeys(["window_strides", "lhs_dilation", "rhs_dilation", "base_dilations", "window_dilations"], 1),
    "padding": 0,
    "window_reversal": 0,
    "precision_config": stablehlo.PrecisionAttr("DEFAULT"),
}


def upgrade(module: Operation) -> None:
    known: dict[object, dict[str, Attribute]] = {}
    for op in list(module.walk()):
        if op.name.startswith("vhlo."):
            _replace(op, known)
        elif op.name == "builtin.unrealized_conversion_cast" and op.operand_types == op.result_types:
            op.replace_uses_with(op.operands)  # it stood between VHLO and another dialect
            op.erase()


def _replace(op: Operation, known: dict[object, dict[str, Attribute]]) -> None:
    name, parent = op.name.removeprefix("vhlo."), op.parent_op
    is_in_function = parent is not None and parent.name in ("vhlo.func_v1", "func.func")
    spec = func.Return.SPEC if name == "return_v1" and is_in_function else ordinary_spec(name)
    key = (name, *op.properties.items())
    if key not in known:
        try:
            known[key] = _properties(spec.properties, dict(op.properties))
        except Error as error:
            raise op.error(error.message) from None
    regions = [Region() for _ in op.regions]
    for region, old in zip(regions, op.regions, strict=True):
        region.take_blocks(old)
    new = create_op(spec, op.operands, op.result_types, {**op.attributes, **known[key]}, regions, location=op.location)
    assert op.parent_block is not None
    op.parent_block.insert(new, op)
    op.replace_uses_with(new.results)
    op.erase()


def _properties(entries: list[Property], stored: dict[str, Any]) -> dict[str, Attribute]:
    made: dict[str, Attribute | None] = {}
    for entry in entries:
        if record_of(entry):
            made[entry.name] = _record(entry, stored)
        elif entry.name == "channel_handle":
            handle = stablehlo.ChannelHandle(_plain(stored.get("channel_id")), _plain(stored.get("channel_type", 0)))
            made[entry.name] = None if entry.optional and handle.handle == 0 else handle
        elif entry.name in stored:
            value = _converted(entry, stored[entry.name])
            made[entry.name] = None if entry.optional and _is_default(entry, value) else value
    if made.get("operand_layouts") or made.get("result_layouts"):  # an op has both or neither
        made |= {name: stored[name] for name in ("operand_layouts", "result_layouts") if name in stored}
    if stored.get("has_dynamic_root", FALSE) is not FALSE:
        made["has_dynamic_root"] = UNIT
    if stored.get("result_tilings"):
        made["result_tilings"] = stored["result_tilings"]
    return {name: value for name, value in made.items() if value is not None}


def _plain(value: object) -> Any:
    """The number, the list of numbers or the type that an attribute holds."""
    if isinstance(value, DenseElementsAttr) and isinstance(value.element_type, IntegerType):
        if value.num_elements > _MOST_DIMENSIONS:
            raise Error(f"has a list of {value.num_elements} dimensions")
        return value.values()
    if isinstance(value, IntegerAttr):
        return value.value != 0 if value.type is I1 else value.value
    return value.value if isinstance(value, TypeAttr) else value


def _record(entry: Property, stored: dict[str, Any]) -> Attribute | None:
    fields = {name: _plain(stored[name]) for name in record_of(entry).SPEC.parameters if name in stored}
    return None if entry.optional and all(each is NONE for each in fields.values()) else record_of(entry)(**fields)


def _symbol(value: Attribute) -> Attribute:
    return SymbolRefAttr(value.value) if isinstance(value, StringAttr) else value


def _converted(entry: Property, value: Attribute) -> Attribute | None:
    constraint = entry.constraint
    if constraint.is_flag:
        return None if value is FALSE else UNIT
    if constraint.storage is DenseArrayAttr and isinstance(value, DenseElementsAttr):
        if value.element_type in (I1, I64):
            return DenseArrayAttr(value.element_type, _plain(value))
    if constraint.storage is IntegerAttr and isinstance(value, IntegerAttr) and constraint.value_type is not None:
        return IntegerAttr(value.value, constraint.value_type)
    if entry.name == "called_computations" and isinstance(value, ArrayAttr):
        return ArrayAttr([_symbol(each) for each in value])
    return _symbol(value) if constraint.storage is SymbolRefAttr else value


def _is_default(entry: Property, value: Attribute | None) -> bool:
    if entry.default is not None:
        return value is entry.default
    entries: Any
    if isinstance(value, DenseElementsAttr):
        entries = _plain(value) if entry.name == "padding" else range(min(value.num_elements, 1))
    elif isinstance(value, DenseArrayAttr | ArrayAttr):
        entries = value.values if isinstance(value, DenseArrayAttr) else value
    else:
        return value in (StringAttr(""), DictionaryAttr({}), stablehlo.ComparisonTypeAttr("NOTYPE"))
    return all(each == _USUAL_ENTRY.get(entry.name) for each in entries)
