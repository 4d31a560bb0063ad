"""`--lower-tensors`: the step of the JIT's pipeline that turns tensors and structured ops into buffers and loops.

One walk finds out whether there is anything to do, so that other modules import none of it. `steps` then runs the usual
passes in order. `boundaries` first says what they must leave alone: the arguments of public functions, and the buffers
that the program manages itself. `room` tests that each large buffer could be allocated.
"""

from __future__ import annotations

from importlib import import_module

from brogue.conversions.lower_tensors.contents import contents_of
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.ir.spec import OpSpec
from brogue.passes import define_pass


@define_pass("lower-tensors", anchor="builtin.module")
def lower_tensors(op: Operation, context: Context) -> bool:
    """Bufferize, free the new buffers, and turn structured ops into loops, as `brogue.jit` does."""
    specs, has_tensors = contents_of(op)
    if not has_tensors and not any(map(_is_on_arrays, specs)):
        return False
    import_module("brogue.conversions.lower_tensors.steps").lower(op, context)  # slow to import
    return True


def _is_on_arrays(spec: OpSpec) -> bool:
    """Any structured op, a user's too, ends in a `linalg.yield`."""
    return spec.dialect_name in ("linalg", "bufferization")
