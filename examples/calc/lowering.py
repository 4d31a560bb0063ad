"""Lowers `calc` to scf, memref, arith and math, which brogue compiles."""

from brogue import Operation
from brogue.dialects import arith, cf, math, memref, scf
from brogue.passes import define_pass
from brogue.rewrite import Rewriter, RuleSet, Target, convert
from brogue.types import F64, INDEX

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
def lower_map(op: Map, rewriter: Rewriter) -> bool:
    zero, one = (rewriter.insert(arith.constant(number, INDEX)).result for number in (0, 1))
    size = rewriter.insert(memref.Dim(op.output, zero)).result
    for array in op.inputs:
        same = rewriter.insert(arith.CmpI("eq", rewriter.insert(memref.Dim(array, zero)).result, size))
        rewriter.insert(cf.Assert(same.result, "the arrays differ in size"))
    loop = rewriter.insert(scf.For.build(zero, size, one))
    end, last, index = loop.body.terminator, op.body.entry.terminator, [loop.induction_variable]
    rewriter.point_before(end)
    rewriter.inline_block(op.body.entry, end, [rewriter.insert(memref.Load(each, index)).result for each in op.inputs])
    rewriter.insert(memref.Store(last.operands[0], op.output, index))
    rewriter.erase(last)
    rewriter.erase(op)
    return True


@define_pass("lower-calc")
def lower_calc(op: Operation) -> None:
    """Lower the calc dialect to loops."""
    convert(op, RULES, Target().legal().illegal("calc"))
