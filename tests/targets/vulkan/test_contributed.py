"""A user's dialect brings its own rules and types to `--convert-to-spirv`, and its kernels run."""

import numpy as np
import pytest

import brogue
from brogue.declare import PURE, Dialect, DialectType, Op, operand, result
from brogue.dialects import arith, llvm, spirv
from brogue.passes import run_passes
from brogue.rewrite import RuleSet, TypeConverter
from brogue.types import F32


class SpanType(DialectType, name="span.span"):
    pass


class Make(Op, name="span.make", traits=[PURE], syntax="$low `,` $high attr-dict"):
    low = operand(F32)
    high = operand(F32)
    result = result(SpanType())


class Add(Op, name="span.add", traits=[PURE], syntax="$lhs `,` $rhs attr-dict"):
    lhs = operand(SpanType())
    rhs = operand(SpanType())
    result = result(SpanType())


class Width(Op, name="span.width", traits=[PURE], syntax="$span attr-dict"):
    span = operand(SpanType())
    result = result(F32)


class Hull(Op, name="span.hull", traits=[PURE], syntax="$span attr-dict"):
    """The least span that holds this one and 0."""

    span = operand(SpanType())
    result = result(SpanType())


class Host(Op, name="span.host", syntax="attr-dict"):
    result = result(F32)


TYPES, RULES = TypeConverter(), RuleSet()
TYPES.on(SpanType)(lambda type: [F32, F32])
RULES.convert(Make)(lambda op, operands, rewriter: [operands.low, operands.high])
RULES.lower(Host)(lambda op, lowering: llvm.constant(1, F32))


@RULES.convert(Add)
def add(op, operands, rewriter):
    return [x + y for x, y in zip(operands.group("lhs"), operands.group("rhs"), strict=True)]


@RULES.lower(Width, to="spirv")
def width(op, lowering):
    low, high = lowering.lanes(op.span)
    return high - low


@RULES.lower(Hull, to="spirv")
def hull(op, lowering):
    low, high = lowering.lanes(op.span)
    return [spirv.GLFMin(low, 0).result, arith.MaximumF(high, 0).result]


CONTEXT = brogue.Context()
CONTEXT.add(Dialect("span", [SpanType, Make, Add, Width, Hull, Host], lowering=(RULES, TYPES)))

KERNEL = """
func.func @widths(%low: memref<?xf32>, %high: memref<?xf32>, %n: index, %i: index {kernel.global_id = 0})
    attributes {kernel.workgroup_size = array<i32: 1>} {
  %c1 = arith.constant 1 : index
  %x = memref.load %low[%i] : memref<?xf32>
  %y = memref.load %high[%i] : memref<?xf32>
  %step = span.make %x, %y
  %total = scf.for %k = %c1 to %n step %c1 iter_args(%so_far = %step) -> !span.span {
    %next = span.add %so_far, %step
    scf.yield %next : !span.span
  }
  %hull = span.hull %total
  %both = span.add %hull, %step
  %width = span.width %both
  memref.store %width, %low[%i] : memref<?xf32>
  return
}"""


def test_a_kernel_with_a_users_ops_runs(device):
    low, high = np.array([1, -2, -5], np.float32), np.array([1.5, 3, -4], np.float32)
    device.run(brogue.parse(KERNEL, CONTEXT), [low, high], 3, push_constants=[4])
    assert low.tolist() == [6.5, 25, 21]


def test_the_arithmetic_of_a_users_rule_is_not_contracted():
    module = brogue.parse(KERNEL, CONTEXT)
    run_passes(module, "convert-to-spirv", CONTEXT)
    assert ["no_contraction" in op.attributes for op in module.walk(spirv.FSub)] == [True]


def test_a_rule_serves_only_its_own_target():
    on_host = brogue.parse(KERNEL.replace("span.width %both", "span.host"), CONTEXT)
    with pytest.raises(brogue.Error, match=r"'span\.host' op cannot be lowered to SPIR-V"):
        run_passes(on_host, "convert-to-spirv", CONTEXT)
    with pytest.raises(brogue.Error, match=r"span\.hull"):
        brogue.jit(brogue.parse(KERNEL, CONTEXT))


def test_an_unknown_target_is_refused():
    with pytest.raises(brogue.Error, match="must be 'spirv'"):
        RuleSet().lower(Width, to="vulkan")
