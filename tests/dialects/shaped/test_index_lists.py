"""`custom<DynamicIndexList>` in the formats of a user's ops."""

import pytest

import brogue
import brogue.interfaces.index_lists
from brogue.declare import DENSE_BOOL_ARRAY_ATTR, DENSE_I64_ARRAY_ATTR, Dialect, Op, operand, prop
from brogue.ir.types import DYNAMIC, INDEX


class Scalable(Op, name="lists.scalable", syntax="custom<DynamicIndexList>($values, $statics, $flags) attr-dict"):
    values = operand(INDEX, variadic=True)
    statics = prop(DENSE_I64_ARRAY_ATTR)
    flags = prop(DENSE_BOOL_ARRAY_ATTR)


class Typed(
    Op,
    name="lists.typed",
    syntax='custom<DynamicIndexList>($values, $statics, type($values), "::mlir::AsmParser::Delimiter::Paren")'
    " attr-dict",
):
    values = operand(variadic=True)
    statics = prop(DENSE_I64_ARRAY_ATTR)


def parse(line):
    context = brogue.Context()
    context.add(Dialect("lists", [Scalable, Typed]))
    return brogue.parse(f"func.func @f(%arg0: index, %arg1: i32) {{ {line}\nreturn }}", context=context)


@pytest.mark.parametrize(
    "line", ["lists.scalable [%arg0, [4], -2]", "lists.scalable []", "lists.typed (1, %arg1 : i32)", "lists.typed ()"]
)
def test_round_trip(line):
    assert line in str(parse(line))


def test_what_is_stored():
    op = next(parse("lists.scalable [%arg0, [4], -2]").walk(Scalable))
    assert op.statics == (DYNAMIC, 4, -2)
    assert list(map(bool, op.flags)) == [False, True, False]


@pytest.mark.parametrize("line", ["lists.scalable [[4, 2]", "lists.scalable [x]", "lists.typed (%arg1)"])
def test_bad_list(line):
    with pytest.raises(brogue.Error, match="expected SSA value or integer"):
        parse(line)
