"""Keeps LLVM from holding a large buffer for longer than the program does.

Where LLVM learns the size of an `alloca`, it may move it into the function's frame, from entry to return. A buffer
that is freed by `stackrestore` would then add up with its neighbours, and one that follows a call would be held all
through a recursion. So the sizes of those go through a volatile load, which LLVM cannot see through.
"""

from __future__ import annotations

from typing import Final

from brogue.analysis.dominance import reverse_post_order
from brogue.conversions.to_llvm import make
from brogue.dialects import llvm
from brogue.dialects.llvm.data_layout import DataLayout
from brogue.ir.attributes import IntegerAttr
from brogue.ir.builder import Builder
from brogue.ir.core import Operation
from brogue.rewrite import constant_of
from brogue.support.diagnostics import Error

_SMALL: Final = 256  # bytes; LLVM may keep such a buffer in registers
_REUSE_STACK: Final = ("llvm.call", "llvm.invoke", "llvm.intr.stacksave")


def keep_buffers_out_of_frames(module: Operation) -> None:
    for function in module.regions[0].entry.ops:
        if isinstance(function, llvm.Func) and not function.is_external:
            reuses_stack = False
            for block in reverse_post_order(function.body):
                for op in block.ops:
                    if op.spec.name in _REUSE_STACK:
                        reuses_stack = True
                    elif reuses_stack and isinstance(op, llvm.Alloca) and not _is_small(op):
                        _hide_size(op)


def _is_small(op: llvm.Alloca) -> bool:
    count = constant_of(op.size)
    try:
        return isinstance(count, IntegerAttr) and count.value * DataLayout().size(op.elem_type) <= _SMALL
    except Error:  # the type has no fixed size
        return True


def _hide_size(op: llvm.Alloca) -> None:
    with Builder(op):
        slot = make.stack_slot(op.size.type)
        llvm.Store(op.size, slot)
        op.size = llvm.Load.build(slot, op.size.type, volatile=True).result
