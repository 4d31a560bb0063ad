"""Ops that insert themselves, and what may stand for their operands."""

import asyncio
import inspect
import threading

import numpy as np
import pytest

import brogue
from brogue.attributes import DenseElementsAttr, NameLoc
from brogue.declare import TERMINATOR, Dialect, Op, implicit_terminator, operand, region
from brogue.dialects import arith, cf, func, index, llvm, memref, scf
from brogue.passes import run_passes
from brogue.rewrite import RuleSet, apply_rules
from brogue.types import DYNAMIC, F32, I1, I8, I32, I64, INDEX, MemRefType, RankedTensorType, VectorType

ARRAY = MemRefType([DYNAMIC], F32)


def names(block):
    return [op.name for op in block]


def test_a_loop_with_a_carried_value():
    with brogue.building() as module:

        @func.define(ARRAY, F32)
        def total(data, scale):
            loop = scf.For.build(0, memref.Dim(data, 0), 1, [arith.constant(0, F32)])
            with loop as (i, sum):
                scf.Yield([arith.AddF(sum, arith.MulF(memref.Load(data, [i]), scale))])
            return loop

        @func.define(ARRAY)
        def doubled(data):
            return total(data, 2)

    brogue.verify(module)
    assert total.output_types == (F32,)
    assert brogue.jit(module).doubled(np.array([1, 2, 4], np.float32)) == 14


def test_operators_compute_as_python_does():
    formulas = [
        lambda a, b: (a + 3) * b - (7 - a),
        lambda a, b: a // b + 100 * (a % b),
        lambda a, b: (-a >> 1) ^ (b << 2) | (a & 6),
        lambda a, b: (a + 0) * 1 + 0 * b,
    ]
    with brogue.building() as module:
        func.define(I64, I64, name="f")(lambda a, b: [formula(a, b) for formula in formulas])
        func.define(F32, name="g")(lambda x: -(1 / x) + x * 0.5)
    code = brogue.jit(module)
    for a, b in [(7, 2), (-7, 2), (7, -2), (0, 5)]:
        assert list(code.f(a, b)) == [formula(a, b) for formula in formulas]
    assert code.g(4) == 1.75


def test_terminators_come_with_their_op():
    with brogue.building() as module:

        @func.define(I1, ARRAY)
        def choose(condition, data):
            branch = scf.If(condition)
            with branch:
                memref.Store(1, data, [0])
            with branch.else_region:
                with scf.For.build(0, 2) as (i,):
                    with scf.For.build(0, 1):
                        memref.Store(np.float32(2), data, [i])
                    scf.Yield()

    brogue.verify(module)
    data = np.zeros(3, np.float32)
    brogue.jit(module).choose(False, data)
    assert data.tolist() == [2, 2, 0]


def test_a_users_op_says_what_its_region_takes():
    class Done(Op, name="t.done", traits=(TERMINATOR,)):
        pass

    class Each(Op, name="t.each", traits=(implicit_terminator("t.done"),)):
        items = operand(variadic=True)
        body = region()

        def region_argument_types(self, index):
            return self.operand_types

    Dialect("t", [Done, Each])
    with brogue.building(), Each([arith.constant(1, I8), arith.constant(1, F32)]) as (byte, number):
        assert (byte.type, number.type) == (I8, F32)
    assert names(byte.parent_block) == ["t.done"]


def test_blocks_and_branches():
    with brogue.building() as module:

        @func.define(I32)
        def absolute(x):
            region = x.parent_block.parent_region
            done = region.add_block([I32])
            cf.CondBranch(arith.CmpI("slt", x, 0), done, done, [-x], [x])
            with done as (result,):
                func.Return(result)

    assert brogue.jit(module).absolute(-4) == 4


def test_a_number_is_a_constant_of_the_ops_dialect():
    with brogue.Block([I32, INDEX, VectorType([2], F32)]) as (x, i, v):
        made = [llvm.Add(x, 1), index.Add(i, 1), arith.AddF(v, 1), arith.Select(True, 1, x)]
    assert [op.operands[1].op.name for op in made] == ["llvm.mlir.constant", "index.constant"] + ["arith.constant"] * 2
    assert made[2].rhs.op.value is DenseElementsAttr(v.type, [1.0, 1.0])


def test_outside_a_with_ops_are_loose():
    x, y = brogue.Block([I32, I32]).arguments
    add = arith.AddI(arith.MulI(x, y), 5)
    assert [op.parent_block for op in (add, add.lhs.op, add.rhs.op)] == [None] * 3
    brogue.Builder(x.parent_block).insert(add)
    assert names(x.parent_block) == ["arith.muli", "arith.constant", "arith.addi"]


def test_places_beside_an_op():
    with brogue.Block([I32]) as (x,):
        middle = arith.MulI(x, x)
        with brogue.building_before(middle):
            arith.AddI(x, x)
        with brogue.building_at_start(x.parent_block):
            arith.AndI(x, x)
        arith.XOrI(x, x)
    with brogue.building_after(middle):
        arith.SubI(x, x)
        arith.OrI(x, x)
    assert names(x.parent_block) == [f"arith.{name}i" for name in ("and", "add", "mul", "sub", "or", "xor")]


def test_an_op_has_its_line_of_python():
    with brogue.building() as module:
        one = arith.constant(1, F32)
        line = inspect.currentframe().f_lineno
        arith.AddI(one, one)
        with brogue.located(NameLoc("mine")):
            assert arith.NegF(one).location is NameLoc("mine")
    with pytest.raises(brogue.Error, match=rf"test_builder.py:{line + 1}:9: .*\n +arith.AddI\(one, one\)\n +\^"):
        brogue.verify(module)


def test_a_rule_builds_with_its_ops_location():
    rules = RuleSet()

    @rules.on(arith.MulI)
    def double(op, rewriter):
        with rewriter:
            return op.lhs << 1

    module = brogue.parse('func.func @f(%x: i32) -> i32 { %0 = arith.muli %x, %x : i32 loc("here")\nreturn %0 : i32 }')
    apply_rules(module, rules)
    assert next(module.walk(arith.ShLI)).location is NameLoc("here")


def test_other_work_and_other_threads_build_nothing_here():
    text = "func.func @f(%n: index) -> index { %c = arith.constant 1 : index\n%d = arith.addi %c, %c : index\n"
    with brogue.building() as module:
        other = brogue.parse(text + "scf.for %i = %c to %n step %c {}\nreturn %d : index }")
        assert brogue.jit(other).f(3) == 2
        run_passes(other, "canonicalize,convert-scf-to-cf,convert-to-llvm")
        thread = threading.Thread(target=arith.constant, args=[1, I32])
        thread.start()
        thread.join()
    assert names(module.regions[0].entry) == []


@pytest.mark.parametrize(
    "slip, kind, message",
    [
        (lambda x: arith.AddI(1, 2), TypeError, "the type of 1 as 'lhs' of 'arith.addi' is not known"),
        (lambda x: arith.AddI(x, 256), brogue.Error, "256 does not fit in 'i8'"),
        (lambda x: arith.AddI(x, 0.5), TypeError, "needs an int"),
        (lambda x: arith.constant(1e39, F32), brogue.Error, "does not fit in 'f32'"),
        (lambda x: arith.AddI(x, arith.MulUIExtended(x, x)), brogue.Error, "has 2 results, not one"),
        (lambda x: x / 2, TypeError, "'/' is not defined for 'i8'"),
        (lambda x: x + arith.constant(1, I32), TypeError, "operands of one type"),
        (lambda x: 0, TypeError, "the type of 0 is not known"),
    ],
)
def test_a_slip_raises_and_leaves_no_function(slip, kind, message):
    with brogue.building() as module, pytest.raises(kind, match=message):
        func.define(I8)(slip)
    assert names(module.regions[0].entry) == []


def test_one_type_or_attribute_is_parsed():
    assert brogue.parse_type(" memref<?xf32> ") is ARRAY
    assert brogue.parse_type("!llvm.ptr") is llvm.PTR
    assert brogue.parse_attribute("dense<[1, 2]> : tensor<2xi8>") is DenseElementsAttr(
        RankedTensorType([2], I8), [1, 2]
    )
    with pytest.raises(brogue.Error, match="<string>:1:5: error: expected the end of the text"):
        brogue.parse_type("i32 i32")


def test_a_task_that_outlives_the_with_builds_nothing_there():
    async def later():
        return arith.constant(1, I32)

    async def main():
        with brogue.building() as module:
            task = asyncio.create_task(later())
        return module, await task

    module, constant = asyncio.run(main())
    assert constant.parent_block is None and len(module.regions[0].entry) == 0
