"""What each step of a schedule makes, and what it refuses."""

import numpy as np
import pytest

import brogue
from brogue import schedule
from brogue.dialects import affine, arith, func, linalg, scf, tensor, vector
from brogue.types import DYNAMIC, F32, I32, INDEX, MemRefType, RankedTensorType


def defined(body, *shapes, kind=RankedTensorType, element=F32):
    """A module with one function `f`, and the last op that `body` makes."""
    made = []
    with brogue.building() as module:

        @func.define(*[kind(shape, element) for shape in shapes])
        def f(*arguments):
            made.append(body(*arguments))
            return list(made[0].results)

    return module, made[0]


def generic(indexing, payload, loops=""):
    def body(*arguments):
        op = linalg.Generic.build(arguments[:-1], arguments[-1:], indexing, loops)
        with op as elements:
            linalg.Yield([payload(*elements)])
        return op

    return body


def numbers(*shape):
    return np.random.default_rng(sum(shape)).integers(-4, 5, shape).astype(np.float32)


def run(module, *arrays):
    brogue.verify(module)
    return brogue.jit(module).f(*arrays)


def layer(a, b, out):
    return linalg.Matmul.build(a, b, linalg.Fill.build(0, out))


@pytest.mark.parametrize("loop", ["for", "forall"])
@pytest.mark.parametrize("rows", [7, DYNAMIC])
def test_fill_is_fused_into_the_loops_that_write_it(loop, rows):
    module, op = defined(layer, [rows, 5], [5, 6], [rows, 6])
    fill = op.outs[0].op
    tiled = schedule.tile(op, [4, 3, 2 * (loop == "for")], loop=loop)
    (part,) = schedule.fuse(fill, tiled.loops[0])
    assert fill.is_erased and tiled.loops[0].is_ancestor_of(part) and part.result.type.shape == (DYNAMIC, 3)
    schedule.vectorize(part)
    schedule.vectorize(tiled.op)
    assert not list(module.walk(linalg.Structured)) and list(module.walk(vector.Contract))
    a, b = numbers(7, 5), numbers(5, 6)
    assert np.array_equal(run(module, a, b, numbers(7, 6)), a @ b)


def test_padding_makes_a_tile_static():
    module, op = defined(layer, [DYNAMIC, 5], [5, 6], [DYNAMIC, 6])
    padded = schedule.pad(schedule.tile(op, [4, 4, 4]).op, [4, 4, 4])
    assert [type.shape for type in padded.op.operand_types] == [(4, 4)] * 3 and len(padded.pads) == 3
    a, b = numbers(9, 5), numbers(5, 6)
    assert np.array_equal(run(module, a, b, numbers(9, 6)), a @ b)


def test_size_may_be_a_value():
    def body(a, out):
        body.size = tensor.Dim(out, 1)
        return linalg.Copy.build(a, out)

    module, op = defined(body, [7, DYNAMIC], [7, DYNAMIC])
    assert schedule.tile(op, [body.size]).loops[0].step is body.size.result
    assert np.array_equal(run(module, numbers(7, 3), np.zeros((7, 3), np.float32)), numbers(7, 3))


def test_softmax_is_tiled_along_its_other_axes():
    module, op = defined(lambda a, out: linalg.Softmax(a, out, 1), [5, 4], [5, 4])
    with pytest.raises(brogue.Error, match="each element needs all of axis 1"):
        schedule.tile(op, [0, 2])
    schedule.tile(op, [2])
    powers = np.exp(numbers(5, 4))
    assert np.allclose(run(module, numbers(5, 4), numbers(5, 4)), powers / powers.sum(1, keepdims=True))


def test_tiles_of_a_pad_see_their_place_in_the_whole():
    def body(a):
        op = tensor.Pad.build(a, [5], [4])
        with op as (at,):
            tensor.Yield(arith.IndexCast.build(at, I32))
        return op

    module, op = defined(body, [3], element=I32)
    schedule.tile(op, [2])
    assert list(run(module, np.array([-1, -2, -3], np.int32))) == [0, 1, 2, 3, 4, -1, -2, -3, 8, 9, 10, 11]


@pytest.mark.parametrize(
    ("kind", "loop", "text"),
    [
        (RankedTensorType, "forall", "mapping = [#gpu.block<y>, #gpu.thread<x>]"),
        (MemRefType, "parallel", "#gpu.loop_dim_map<processor = thread_x"),
    ],
)
def test_mapping(kind, loop, text):
    module, op = defined(linalg.Matmul.build, [8, 8], [8, 8], [8, 8], kind=kind)
    schedule.tile(op, [4, 1], loop=loop, mapping=["block_y", "thread_x"], assume_independent=True)
    brogue.verify(module)
    assert text in str(module)


def test_results_of_a_step_can_be_used_later():
    with brogue.Block([RankedTensorType([5], F32)]) as (a,):
        (result,) = schedule.pad(linalg.Exp.build(a, a), [4]).results
    assert not result.op.is_erased and result.type is a.type


@pytest.mark.parametrize(
    ("type", "bounds", "factor"),
    [("index", (3, 20, 2), 4), ("index", (9, 2, 1), 3), ("i8", (-120, 110, 10), 5), ("i32", (0, 6, 1), 3)],
)
@pytest.mark.parametrize("is_constant", [True, False])
def test_unrolled_loop_makes_the_same_trips(type, bounds, factor, is_constant):
    lower, upper, step = bounds
    module = brogue.parse(f"""
    func.func @f(%given: {type}) -> i64 {{
      %lower = arith.constant {lower} : {type}
      %upper = arith.constant {upper} : {type}
      %step = arith.constant {step} : {type}
      %start = arith.constant 1 : i64
      %last = scf.for %i = %lower to {"%upper" if is_constant else "%given"} step %step
          iter_args(%sum = %start) -> i64 : {type} {{
        %wide = arith.{"index_cast" if type == "index" else "extsi"} %i : {type} to i64
        %twice = arith.addi %sum, %sum : i64
        %next = arith.addi %twice, %wide : i64
        scf.yield %next : i64
      }}
      return %last : i64
    }}""")
    (loop,) = module.walk(scf.For)
    if is_constant and lower > upper:
        with pytest.raises(brogue.Error, match="it runs only 0 times"):
            schedule.unroll(loop, factor)
    else:
        assert len(list(schedule.unroll(loop, factor).loop.walk(arith.Constant))) == factor - 1
    expected = 1
    for i in range(*bounds):
        expected = 2 * expected + i
    assert run(module, upper) == expected


def test_affine_loop_is_unrolled_too():
    with brogue.building() as module:

        @func.define(INDEX)
        def f(start):
            loop = affine.For.build(0, 8, 1, [start])
            with loop as (i, sum):
                affine.Yield([sum * 2 + i])
            return loop

    unrolled = schedule.unroll(next(module.walk(affine.For)), 3)
    assert unrolled.loop.step == 3 and schedule.unroll(unrolled.rest) == (None, None)
    assert run(module, 0) == 247


MATMUL = linalg.Matmul.build, [6, 6], [6, 6], [6, 6]
ORDERED = generic("A[i, j] -> O", lambda a, out: a - out), [4, 4], []
SUM_OF_SQUARES = generic("A[i] -> O", lambda a, out: out + (a * a + 1)), [5], []
REVERSED = generic("A[4 - i] -> O[i]", lambda a, out: a), [5], [5]
WINDOW = linalg.Conv1D.build, [8], [3], [6]
LOOKUP = lambda a, out: generic("-> O[i]", lambda _: tensor.Extract(a, [linalg.Index(0)]))(out), [5], [5]


@pytest.mark.parametrize(
    ("case", "step", "reason"),
    [
        (MATMUL, lambda op: schedule.tile(op, [2, 2, 2], loop="forall"), "loop 2 is a reduction"),
        (MATMUL, lambda op: schedule.tile(op, [2], loop="parallel"), "cannot fill tensors"),
        (MATMUL, lambda op: schedule.tile(op, [2], loop="forall", mapping=["block_w"]), "must be one of block_x"),
        (MATMUL, lambda op: schedule.tile(op, [2], mapping=["block_x"]), "needs a parallel loop"),
        (MATMUL, lambda op: schedule.tile(op, [2, 2, 2, 2]), "it has 3 loops, but 4 sizes"),
        (MATMUL, lambda op: schedule.tile(op, [-1]), "but one is -1"),
        (MATMUL, lambda op: schedule.tile(op, [2.5]), "but one is 2.5"),
        (MATMUL, lambda op: schedule.tile(op.next_op, [2]), "does not have the interface Tileable"),
        (MATMUL, lambda op: schedule.interchange(op, [0, 1, 1]), "is not a permutation of its 3 loops"),
        (MATMUL, lambda op: schedule.pad(op, [0, 0, 4], values=[1, 1]), "would change destination #0"),
        (MATMUL, lambda op: schedule.vectorize(op, [64, 64, 64]), "262144 lanes"),
        (MATMUL, lambda op: schedule.unroll(op), "neither an 'scf.for' nor"),
        (ORDERED, lambda op: schedule.interchange(op, [1, 0]), "change the order of a reduction"),
        (ORDERED, lambda op: schedule.tile(op, [2, 2]), "change the order of a reduction"),
        (ORDERED, lambda op: schedule.pack(op, [2]), "change the order of a reduction"),
        (ORDERED, lambda op: schedule.vectorize(op), "not accumulated with one commutative op"),
        (SUM_OF_SQUARES, lambda op: schedule.pad(op, [4]), "with any value that was tried"),
        (REVERSED, lambda op: schedule.tile(op, [2]), "not a sum of loops with positive factors"),
        (WINDOW, lambda op: schedule.pad(op, [0, 4]), "would change destination #0"),  # 0 times an infinity
        (WINDOW, lambda op: schedule.vectorize(op), "give all but one of its loops the size 1"),
        (WINDOW, lambda op: schedule.pack(op, [2]), "not by itself the index"),
        (LOOKUP, lambda op: schedule.pad(op, [4]), "'tensor.extract' may fail"),
        (LOOKUP, lambda op: schedule.vectorize(op), "has no form on vectors"),
    ],
)
def test_refusal(case, step, reason):
    module, op = defined(*case)
    before = str(module)
    with pytest.raises(brogue.Error, match=reason) as raised:
        step(op)
    assert str(module) == before and "test_schedules.py:" in str(raised.value)


def test_memrefs_that_may_overlap_are_refused():
    _, op = defined(*MATMUL, kind=MemRefType)
    for step in (
        lambda: schedule.tile(op, [2]),
        lambda: schedule.interchange(op, [1, 0, 2]),
        lambda: schedule.vectorize(op),
    ):
        with pytest.raises(brogue.Error, match="may overlap"):
            step()
    _, op = defined(lambda a: linalg.Transpose(a, a, [1, 0]), [4, 4], kind=MemRefType)
    with pytest.raises(brogue.Error, match="that another trip writes"):
        schedule.tile(op, [2], assume_independent=True)
    _, op = defined(lambda a: linalg.Exp.build(a, a), [4, 4], kind=MemRefType)
    assert schedule.tile(schedule.tile(op, [2]).op, [0, 2]).op.ins[0].type.shape == (2, 2)


def test_fill_is_not_fused_under_a_reduction():
    module, op = defined(layer, [6, 6], [6, 6], [6, 6])
    fill, loops = op.outs[0].op, schedule.tile(op, [2, 0, 2], order=[2, 0, 1]).loops
    before = str(module)
    with pytest.raises(brogue.Error, match="not known to visit each element once"):
        schedule.fuse(fill, loops[0])
    with pytest.raises(brogue.Error, match="it has been replaced"):
        schedule.tile(op, [1])
    assert str(module) == before
