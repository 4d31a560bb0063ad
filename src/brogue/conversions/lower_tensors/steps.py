"""The passes of `--lower-tensors`, in order. Those on buffers run only on the functions that had tensors."""

from __future__ import annotations

from typing import Final

from brogue.analysis.verifier import verify
from brogue.conversions.checks import check_tensor_shapes
from brogue.conversions.lower_tensors.boundaries import (
    may_return_tensor_as_memref,
    protect_arguments,
    set_memrefs_apart,
)
from brogue.conversions.lower_tensors.contents import contents_of
from brogue.conversions.lower_tensors.room import check_allocations
from brogue.conversions.to_llvm.descriptors import TEMPORARY
from brogue.dialects import memref, scf
from brogue.dialects.bufferization.attributes import MANUAL_DEALLOCATION
from brogue.dialects.linalg.from_tensor import expand_tensor_ops
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import UNIT
from brogue.ir.context import BUILT_IN, Context
from brogue.ir.core import Operation, inner_ops
from brogue.passes import Pipeline

_BUFFERIZE: Final = (
    "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map}"
)
_DROP_NEEDLESS_COPIES: Final = "cse,canonicalize"  # those of a slice onto itself
_FREE: Final = (
    "ownership-based-buffer-deallocation,canonicalize,buffer-deallocation-simplification,"
    "convert-bufferization-to-memref"
)


def lower(module: Operation, context: Context) -> None:
    _run("convert-bufferization-to-memref,linalg-decompose,convert-elementwise-to-linalg", module, context)
    functions = [op for op in inner_ops(module) if isinstance(op, FunctionLike) and contents_of(op)[1]]
    if contents_of(module)[1]:
        _bufferize(module, functions, context)
    _run("convert-linalg-to-loops,lower-dialects", module, context)


def _run(passes: str, op: Operation, context: Context) -> None:
    Pipeline(passes).run(op, context, verify_each=False)


def _bufferize(module: Operation, functions: list[FunctionLike], context: Context) -> None:
    bodies = [function for function in functions if not function.is_external]
    may_keep_buffers = any(map(may_return_tensor_as_memref, bodies))
    for function in bodies:
        expand_tensor_ops(function)
        check_tensor_shapes(function)
        protect_arguments(function)
        set_memrefs_apart(function)
    has_foreign_ops = any(spec.dialect_name not in BUILT_IN for spec in contents_of(module)[0])
    _run(_BUFFERIZE, module, context)
    if has_foreign_ops:
        verify(module, context)  # what their `bufferize` has made
    for function in bodies:
        _run(_DROP_NEEDLESS_COPIES, function, context)
        if any(loop.get_attribute("mapping") is not None for loop in function.walk(scf.Forall)):
            _run("convert-forall-to-gpu", function, context)
        _run(_FREE, function, context)
        check_allocations(function)
        for allocation in () if may_keep_buffers else function.walk(memref.Alloc):
            if MANUAL_DEALLOCATION not in allocation.attributes:
                allocation.set_attribute(TEMPORARY, UNIT)
