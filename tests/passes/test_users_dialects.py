"""The passes and rules work on dialects that brogue has never seen."""

from collections.abc import Sequence
from pathlib import Path

import brogue
from brogue import Block, Region, Value
from brogue.declare import (
    FLAT_SYMBOL_REF_ATTR,
    NO_TERMINATOR,
    PURE,
    TERMINATOR,
    Dialect,
    Op,
    has_parent,
    operand,
    prop,
    region,
    result,
    successor,
)
from brogue.interfaces import CallLike, InlineAware, LoopLike
from brogue.passes import run_passes
from brogue.rewrite import RuleSet, apply_rules


class Cast(Op, name="my.cast", traits=[PURE], syntax="$input attr-dict `:` type($input) `to` type($output)"):
    input: Value = operand()
    output: Value = result()


class Call(
    Op,
    CallLike,
    InlineAware,
    name="my.call",
    syntax="$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)",
):
    callee: str = prop(FLAT_SYMBOL_REF_ATTR)
    inputs: Sequence[Value] = operand(variadic=True)
    outputs: Sequence[Value] = result(variadic=True)

    def cast_for_call(self, value, type):
        return None if str(type) == "f32" else Cast(value, result_types=[type])


class Jump(Op, name="my.jump", traits=[TERMINATOR], syntax="$target (`(` $values^ `:` type($values) `)`)? attr-dict"):
    target: Block = successor()
    values: Sequence[Value] = operand(default=())


class Leave(
    Op,
    InlineAware,
    name="my.leave",
    traits=[TERMINATOR, has_parent("func.func")],
    syntax="$value attr-dict `:` type($value)",
):
    value: Value = operand()

    def branch_to(self, block, values):
        return Jump(block, values)


class Pinned(Op, InlineAware, name="my.pinned", syntax="attr-dict"):
    def can_inline(self, call):
        return False


class Forever(Op, LoopLike, name="my.forever", traits=[NO_TERMINATOR], syntax="$body attr-dict"):
    body: Region = region()


def last_function(text, passes):
    context = brogue.Context()
    context.add(Dialect("my", [Cast, Call, Jump, Leave, Pinned, Forever]))
    module = brogue.parse(text, context)
    run_passes(module, passes, context)
    return [line.partition("//")[0].strip() for line in str(module.regions[0].entry.last_op).splitlines()[1:-1]]


def calling(body, result="i32"):
    return f"""func.func private @callee(%x: i64) -> i64 {{ {body} }}
    func.func @caller(%x: i32) -> {result} {{
      %0 = my.call @callee(%x) : (i32) -> {result}
      return %0 : {result}
    }}"""


def test_a_call_casts_its_arguments_and_results():
    assert last_function(calling("my.leave %x : i64"), "inline") == [
        "%0 = my.cast %arg0 : i32 to i64",
        "%1 = my.cast %0 : i64 to i32",
        "return %1 : i32",
    ]


def test_a_return_gives_its_own_branch():
    assert last_function(calling("my.jump ^next  ^next: my.leave %x : i64"), "inline") == [
        "%0 = my.cast %arg0 : i32 to i64",
        "my.jump ^bb1",
        "^bb1:",
        "my.jump ^bb2(%0 : i64)",
        "^bb2(%1: i64):",
        "%2 = my.cast %1 : i64 to i32",
        "return %2 : i32",
    ]


def test_a_call_that_cannot_be_inlined_is_left_whole():
    assert last_function(calling("my.pinned  my.leave %x : i64"), "inline")[0].startswith("%0 = my.call")
    assert last_function(calling("my.leave %x : i64", "f32"), "inline")[0].startswith("%0 = my.call")


def test_invariant_ops_leave_a_users_loop():
    text = "func.func @f(%x: i32) { my.forever { %0 = my.cast %x : i32 to i64  my.pinned } return }"
    assert last_function(text, "loop-invariant-code-motion")[:2] == ["%0 = my.cast %arg0 : i32 to i64", "my.forever {"]


def test_rules_match_and_build_ops_from_a_td_file():
    context = brogue.Context()
    brogue.load(Path(__file__).parents[2] / "examples/toy/toy.td", context=context)
    Add, Mul = (context.dialect("toy").op(name) for name in ("toy.add", "toy.mul"))
    rules = RuleSet()

    @rules.on(Add)
    def factor(op, rewriter):
        match op:
            case Add(Value(Mul(a, x)), Value(Mul(b, y))) if x is y:
                return Mul(Add(a, b).result, x)
        return None

    text = """func.func @f(%a: T, %b: T, %x: T) -> T {
      %0 = toy.mul %x, %a : T
      %1 = toy.mul %b, %x : T
      %2 = toy.add %0, %1 : T
      return %2 : T
    }"""
    module = brogue.parse(text.replace("T", "tensor<2xf64>"), context)
    apply_rules(module, rules)
    brogue.verify(module, context)
    assert (
        "%0 = toy.add %arg1, %arg0 : tensor<2xf64>\n    %1 = toy.mul %0, %arg2 : tensor<2xf64>\n    return %1"
        in str(module)
    )
