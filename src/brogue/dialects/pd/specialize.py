"""Fixes the shapes of a model's inputs, and with them those of all its tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.analysis.verifier import verify
from brogue.dialects.func import Func, Return
from brogue.dialects.pd import ops
from brogue.dialects.pd.dialect import DIALECT
from brogue.dialects.pd.rules import RULES
from brogue.dialects.pd.sizes import RESHAPES, known_elements, shapes_agree, spelled
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC, FunctionType, RankedTensorType
from brogue.rewrite import Rewriter, apply_rules, is_dead
from brogue.support.diagnostics import Error

_ALONG_AXIS = (
    *(ops.Concat, ops.Softmax, ops.LogSoftmax, ops.Cumsum, ops.Cumprod),
    *(ops.ArgMax, ops.ArgMin, ops.Argsort, ops.Gather, ops.TakeAlongAxis),
)


def main_function(module: Operation) -> Func:
    for function in module.walk(Func):
        if function.sym_name == "main" and len(function.body) == 1:
            return function
    raise Error("a model must have a function '@main' of one block")


def input_name(argument: Value, index: int) -> str:
    return next((user.name_ for user in argument.users if isinstance(user, ops.Feed)), f"#{index}")


def specialize(module: Operation, input_shapes: Sequence[Sequence[int]]) -> None:
    """Give the arguments of `@main` these shapes, in place. After an error the module is half changed.

    Then every tensor is static, and no `pd.shape` or `pd.range` is left. Each op that only changes a shape is a
    `pd.reshape2`. A shape, bound or padding that can be an attribute is one, and only a broadcast's axis is negative.
    """
    _specialize(main_function(module), input_shapes)
    verify(module)


def specialize_functions(module: Operation, sizes: Sequence[int]) -> None:
    """Specialize each function with `pd` ops, or else `@main`. `sizes` are the dynamic sizes of `@main`'s inputs."""
    functions = [each for each in module.walk(Func) if any(op.spec.dialect is DIALECT for op in each.walk())]
    for function in functions or [main_function(module)]:
        own = sizes if function.sym_name == "main" else ()
        if len(function.body) != 1:
            raise function.error("cannot be lowered: a model has one block")
        shapes = [getattr(type, "shape", ()) for type in function.input_types]
        needed, given = sum(shape.count(DYNAMIC) for shape in shapes), iter(own)
        if needed != len(own):
            raise function.error(f"has {needed} dynamic sizes in its inputs, but the option 'sizes' gives {len(own)}")
        _specialize(function, [[next(given) if size == DYNAMIC else size for size in shape] for shape in shapes])
    verify(module)


def _specialize(function: Func, input_shapes: Sequence[Sequence[int]]) -> None:
    body = function.body.entry
    if len(input_shapes) != len(body.arguments):
        raise Error(f"the model takes {len(body.arguments)} inputs, but got {len(input_shapes)}")
    for index, (argument, shape) in enumerate(zip(body.arguments, input_shapes, strict=True)):
        type, name = argument.type, input_name(argument, index)
        if not isinstance(type, RankedTensorType):
            raise Error(f"the input '{name}' must be a ranked tensor, but it is '{type}'")
        if not shapes_agree(type.shape, shape) or min(shape, default=0) < 0:
            raise Error(f"the input '{name}' must have the shape {spelled(type.shape)}, but got {spelled(shape)}")
        argument.set_type(type.clone(shape))
    rewriter = Rewriter(body)
    for op in body.ops:
        if not isinstance(op, Return):
            rewriter.focus(op)
            _settle(op, rewriter)
    for op in reversed(body.ops):
        if is_dead(op):
            op.erase()
    function.function_type = FunctionType(body.argument_types, body.terminator.operand_types)
    apply_rules(function, RULES)


def _settle(op: Any, rewriter: Rewriter) -> None:
    """The operands of `op` are static already, and constants if they can be."""
    if op.spec.dialect is not DIALECT:
        raise op.error("is not an op of the 'pd' dialect")
    if isinstance(op, ops.Constant):
        return
    types = op.infer_types() if op.spec.hook("infer_types") else [op.result.type.clone(op.x.type.shape)]
    for result, type in zip(op.results, types, strict=True):
        if not type.has_static_shape:
            raise op.error("has a shape that depends on more than the shapes of the model's inputs")
        if not shapes_agree(type.shape, result.type.shape):
            raise op.error(f"gives {spelled(type.shape)} for these inputs, but must give {spelled(result.type.shape)}")
        result.set_type(type)
    plain = _plain_form(op)
    values = rewriter.insert_folded(op.clone() if plain is None else plain)
    if isinstance(op, ops.Range) and isinstance(values[0].op, ops.Range):
        raise op.error("is too long to be a constant")
    rewriter.replace(op, values)


def _plain_form(op: Any) -> Operation | None:
    """A new op to stand for `op`; None if it is plain already, or was made so in place."""
    shape = op.results[0].type.shape
    if op.name in RESHAPES and 0 not in shape:
        return ops.Reshape2(op.x, shape=shape)
    if isinstance(op, ops.ExpandV2):
        return ops.ExpandV2(op.x, shape=shape)
    if isinstance(op, ops.Slice):
        given = op.starts if op.bounds_tensor is None else known_elements(op.bounds_tensor)
        axes, sizes = [axis % len(shape) for axis in op.axes], op.x.type.shape
        starts = [slice(start, None).indices(sizes[axis])[0] for axis, start in zip(axes, given or (), strict=False)]
        ends = [start + shape[axis] for axis, start in zip(axes, starts, strict=True)]
        return ops.Slice(op.x, axes=axes, starts=starts, ends=ends)
    if op.name.startswith(("pd.conv", "pd.pool")) and op.padding_algorithm == "SAME":
        op.paddings = [side for dimension in range(len(op.strides)) for side in op._padding(dimension)]
        op.padding_algorithm = "EXPLICIT"
    elif op.name.startswith("pd.reduce_"):
        op.dim = sorted(axis % op.x.type.rank for axis in op.dim)
    elif isinstance(op, ops.LayerNorm):
        op.begin_norm_axis %= len(shape)
    elif isinstance(op, _ALONG_AXIS):
        op.axis %= op.operands[0].type.rank
    elif isinstance(op, ops.Flip | ops.Roll | ops.StridedSlice | ops.SetValue):
        op.axes = [axis % len(shape) for axis in op.axes]
    return None
