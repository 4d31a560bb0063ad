"""The properties that each version of an op stores.

They are those of the ordinary op, all required, with each attribute that has fields taken apart into those fields.
An op has at most two versions; the tables here say which have a second, and how it differs.
"""

from __future__ import annotations

from functools import partial

from brogue.declare import Op, prop
from brogue.dialects import func, stablehlo
from brogue.ir.dialect import Dialect
from brogue.ir.spec import OpSpec, Property
from brogue.support.hints import Any

_GATHER_BATCHES = ["operand_batching_dims", "start_indices_batching_dims"]
_ADDED_IN_V2 = {
    "dot_general": list(stablehlo.DotAlgorithm.SPEC.parameters),
    "gather": _GATHER_BATCHES,
    "dynamic_gather": _GATHER_BATCHES,
    "scatter": ["input_batching_dims", "scatter_indices_batching_dims"],
    "send": ["source_target_pairs"],
    "recv": ["source_target_pairs"],
}
# What the ordinary op does not have.
_EXTRA = {
    "dynamic_conv_v1": ["padding"],
    "custom_call_v2": ["result_tilings"],
    "collective_broadcast_v2": ["has_dynamic_root"],
}
_WIDENED = "all_gather all_reduce all_to_all collective_broadcast composite custom_call dynamic_conv".split()
_OF_FUNC = {
    "func_v1": ["sym_name", "function_type", "sym_visibility", "arg_attrs", "res_attrs"],
    "call_v1": ["callee"],
}
_RECORDS = (
    stablehlo.ConvDimensionNumbers,
    stablehlo.DotAlgorithm,
    stablehlo.DotDimensionNumbers,
    stablehlo.GatherDimensionNumbers,
    stablehlo.ScatterDimensionNumbers,
)


def record_of(entry: Property) -> Any:
    """The class of a property that is stored as its fields, or None."""
    return entry.constraint.storage if entry.constraint.storage in _RECORDS else None


def ordinary_spec(name: str) -> OpSpec:
    """Of the op that stands for a versioned one, such as `add_v1`."""
    if name in _OF_FUNC:
        return func.Func.SPEC if name == "func_v1" else func.Call.SPEC
    spec: OpSpec = stablehlo.DIALECT.op(f"stablehlo.{name.rpartition('_')[0]}").SPEC
    return spec


def _stored_names(name: str) -> list[str]:
    base, _, version = name.rpartition("_")
    names = [*_EXTRA.get(name, ())]
    for entry in ordinary_spec(name).properties:
        if entry.name == "channel_handle":
            names += ["channel_id", "channel_type"] if base in ("send", "recv") else ["channel_id"]
        else:
            names += record_of(entry).SPEC.parameters if record_of(entry) else [entry.name]
    later = ["result_accuracy", *_ADDED_IN_V2.get(base, ())] if version == "v1" else []
    return [each for each in names if each not in later]


def _define(name: str) -> type:
    fields = {f"{each}_": prop() for each in _OF_FUNC.get(name) or _stored_names(name)}
    return type(name, (Op,), fields, name=f"vhlo.{name}")


def add_to(dialect: Dialect) -> None:
    names = [*_OF_FUNC]
    for full_name in stablehlo.DIALECT.op_names:
        base = full_name.removeprefix("stablehlo.")
        names.append(f"{base}_v1")
        if base in _ADDED_IN_V2 or base in _WIDENED or "result_accuracy" in ordinary_spec(names[-1]).property_index:
            names.append(f"{base}_v2")
    for name in names:
        dialect.add_lazily("op", f"vhlo.{name}", partial(_define, name))
