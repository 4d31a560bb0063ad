"""From a model to a `Program`."""

from __future__ import annotations

from brogue.conversions.pd_to_vector import rules  # noqa: F401
from brogue.conversions.pd_to_vector.kernels.base import Machine
from brogue.conversions.pd_to_vector.layouts import View, new_tensor
from brogue.conversions.pd_to_vector.planner import RULES, Planner, dtype_for
from brogue.conversions.pd_to_vector.program import Program
from brogue.dialects.pd.specialize import main_function
from brogue.ir.core import Operation


def plan(module: Operation, machine: Machine) -> Program:
    """For a module that `specialize` has made static."""
    function, planner = main_function(module), Planner(machine)
    *ops, end = function.body.entry.ops
    inputs: list[View] = [new_tensor(dtype_for(each, function), each.type.shape) for each in function.body.arguments]
    planner.tensors.update(zip(function.body.arguments, inputs, strict=True))
    for op in ops:
        if op.name not in RULES:
            raise op.error("cannot be compiled: there is no lowering for it")
        dtype_for(op.result, op)
        planner.define(op.result, RULES[op.name](op, planner))
    outputs = [planner.copy(planner.tensors[value]) for value in end.operands]
    return Program(planner.kernels, inputs, outputs, planner.faults, planner.checked)
