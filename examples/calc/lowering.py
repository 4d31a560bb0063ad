"""Lowers `calc` to scf, memref, arith and math, which brogue compiles."""

from brogue import Operation
from brogue.dialects import arith, cf, math, memref, scf
from brogue.rewrite import Rewriter, RuleSet
from brogue.types import F64

from .dialect import Apply, Map, Number

OPS = {
    "add": arith.AddF,
    "sub": arith.SubF,
    "mul": arith.MulF,
    "div": arith.DivF,
    "pow": math.PowF,
    "sqrt": math.Sqrt,
    "exp": math.Exp,
}
RULES = RuleSet()


@RULES.on(Number)
def lower_number(op: Number, rewriter: Rewriter) -> Operation:
    return arith.constant(op.value, F64)


@RULES.on(Apply)
def lower_apply(op: Apply, rewriter: Rewriter) -> Operation:
    return OPS[op.operator](*op.inputs)


@RULES.on(Map)
def lower_map(op: Map, rewriter: Rewriter) -> Operation:
    size = memref.Dim(op.output, 0)
    for array in op.inputs:
        cf.Assert(arith.CmpI("eq", memref.Dim(array, 0), size), "the arrays differ in size")
    loop, last = scf.For.build(0, size), op.body.entry.terminator
    with loop as (i,):
        rewriter.inline_block(
            op.body.entry, loop.body.terminator, [memref.Load(each, [i]).result for each in op.inputs]
        )
        memref.Store(last.operands[0], op.output, [i])
    rewriter.erase(last)
    return loop
