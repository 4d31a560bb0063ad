"""The host's ops. Buffers are the host's, and each op ends before the next, so tokens are dropped."""

from __future__ import annotations

from typing import Any, Final

from brogue.dialects import arith, cf, gpu, memref, scf
from brogue.ir.core import Operation, Value
from brogue.ir.types import DYNAMIC
from brogue.rewrite import ConversionRewriter, Operands, RuleSet, retype

RULES: Final = RuleSet()
RULES.convert(gpu.Launch, gpu.LaunchFunc)(retype)


def _finish(op: Operation, *results: Value) -> Any:
    """What a rule returns so that `results` stand for the op's first results, and nothing for its token."""
    groups = [[each] for each in results] + [[] for _ in op.results[len(results) :]]
    return groups[0] if len(groups) == 1 else groups


@RULES.convert(gpu.Wait, gpu.HostRegister, gpu.HostUnregister)
def _nothing(op: Operation, operands: Operands, rewriter: ConversionRewriter) -> Any:
    return _finish(op)


@RULES.convert(gpu.SetDefaultDevice)
def _set_device(op: gpu.SetDefaultDevice, operands: Operands, rewriter: ConversionRewriter) -> Any:
    cf.Assert(arith.CmpI("eq", operands.index, 0), "kernels run on one device, whose number is 0")
    return _finish(op)


@RULES.convert(gpu.Alloc)
def _alloc(op: gpu.Alloc, operands: Operands, rewriter: ConversionRewriter) -> Any:
    [type] = rewriter.types.convert_all([op.memref.type])
    buffer = memref.Alloc(operands.dynamic_sizes, operands.symbol_operands, result_types=[type])
    return _finish(op, buffer.result)


@RULES.convert(gpu.Dealloc)
def _dealloc(op: gpu.Dealloc, operands: Operands, rewriter: ConversionRewriter) -> Any:
    memref.Dealloc(operands.memref)
    return _finish(op)


@RULES.convert(gpu.Memcpy)
def _copy(op: gpu.Memcpy, operands: Operands, rewriter: ConversionRewriter) -> Any:
    source, target = operands.src, operands.dst
    for at, sizes in enumerate(zip(source.type.shape, target.type.shape, strict=True)):
        if DYNAMIC in sizes:
            cf.Assert(arith.CmpI("eq", memref.Dim(source, at), memref.Dim(target, at)), "the buffers differ in size")
    memref.Copy(source, target)
    return _finish(op)


@RULES.convert(gpu.Memset)
def _fill(op: gpu.Memset, operands: Operands, rewriter: ConversionRewriter) -> Any:
    def fill(indices: list[Value]) -> None:
        if len(indices) == operands.dst.type.rank:
            memref.Store(operands.value, operands.dst, indices)
            return
        with scf.For.build(0, memref.Dim(operands.dst, len(indices))) as (index,):
            fill([*indices, index])

    fill([])
    return _finish(op)
