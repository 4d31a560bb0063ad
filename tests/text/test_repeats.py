"""Lines that repeat are read and printed from memory. That must never show."""

import itertools
import random
import sys

import pytest

import brogue
from brogue.declare import Dialect, Op, Operand, operand
from brogue.ir.signatures import SignatureTable
from brogue.types import I32

HEAD = "func.func @f(%a: i32, %b: i32, %wide: i64, %m: memref<4xi32>, %i: index) {\n"
LINES = [
    "{new} = arith.subi {x}, {y} : i32",
    "{new} = arith.subi {x}, {y} overflow<nsw> : i32",
    '{new} = arith.subi {x}, {y} {{note = "{x}"}} : i32',
    '{new} = arith.subi {x}, {y} {{note = "%a"}} : i32 loc("here")',
    '{new} = "arith.subi"({x}#0, {y}) : (i32, i32) -> i32\r',
    "{new} = arith.subi {x}, {y} : i32\n loc(unknown)",
    "memref.store {x}, %m[%i] : memref<4xi32> {new} = memref.load %m[%i] : memref<4xi32>",
    '{new} = "x.y"({x}, {y}) : (i32, i32) -> i32',
    '"x.z"({x}) : (i32) -> ()\n{new} = arith.constant 1 : i32',
]
CONTEXT = brogue.Context(allow_unregistered=True)


def program(seed):
    rng, names, lines = random.Random(seed), ["%a", "%b"], []
    for number in range(150):
        lines.append(rng.choice(LINES).format(new=f"%v{number}", x=rng.choice(names[-3:]), y=rng.choice(names[-3:])))
        names.append(f"%v{number}")
    return HEAD + "\n".join(lines) + "\nreturn\n}\n"


@pytest.mark.parametrize("generic", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_a_repeated_line_is_read_and_printed_as_a_first_one(seed, generic):
    text = program(seed)
    module = brogue.parse(text, CONTEXT)
    # A comment keeps a line from being remembered.
    alone = brogue.parse(text.replace("\r", "").replace("\n", " // once\n"), CONTEXT)
    assert brogue.to_text(module, generic=True, debug_info=True) == brogue.to_text(alone, generic=True, debug_info=True)
    ops = module.regions[0].entry.first_op.regions[0].entry.ops[:-1]
    lines = [line.strip() for line in brogue.to_text(module, generic=generic).splitlines()]
    first = 3 if generic else 2
    assert lines[first : first + len(ops)] == [brogue.to_text(op, generic=generic) for op in ops]


class Rotated(Op, name="repeats.rotated", syntax="$c `,` $a `,` $b attr-dict"):
    a: Operand = operand(I32)
    b: Operand = operand(I32)
    c: Operand = operand(I32)


@pytest.mark.parametrize("seed", range(20))
def test_a_line_that_names_a_value_twice_does_not_mislead_later_ones(seed):
    triples = random.Random(seed).choices(list(itertools.product(range(3), repeat=3)), k=40)
    lines = [f"repeats.rotated %arg{c}, %arg{a}, %arg{b}" for a, b, c in triples]
    text = "\n".join(["func.func @f(%arg0: i32, %arg1: i32, %arg2: i32) {", *lines, "return", "}"])
    context = brogue.Context()
    context.add(Dialect("repeats", [Rotated]))
    module = brogue.parse(text, context)
    assert [(op.a.index, op.b.index, op.c.index) for op in module.walk(Rotated)] == triples
    assert [line.strip() for line in str(module).splitlines()[2:42]] == lines


def test_a_repeated_line_with_another_type_is_an_error():
    text = HEAD + "%0 = arith.subi %a, %b : i32\n%1 = arith.subi %a, %b : i32\n%2 = arith.subi %a, %wide : i32\n%3"
    with pytest.raises(brogue.Error, match="4:21: error: use of value '%wide' expects different type"):
        brogue.parse(text)


def test_a_repeated_line_may_go_on_in_the_next():
    line = '"x.y"(%a) : (i32) -> tensor<4xi32>\n'
    returns = "func.func @g() {\nreturn\n}\nfunc.func @h(%a: i32) -> i32 {\nreturn\n%a : i32\n}\n"
    module = brogue.parse(HEAD + line * 3 + "return\n}\n" + returns, CONTEXT)
    assert [len(op.operands) for op in module.walk() if op.name == "func.return"] == [0, 0, 1]


def test_a_short_name_is_read_by_the_dialect_around_it():
    with pytest.raises(brogue.Error, match="custom op 'return' is unknown"):
        brogue.parse("func.func @f() {\nreturn\n}\nmodule {\nreturn\n}\n")


def test_a_nul_in_text_that_is_kept_survives_printing():
    text = '"x.y"() {a = #x<"\0 0\0">, b = affine_map<(d0) -> (d0)>} : () -> ()'
    assert '{a = #x<"\0 0\0">, b = #map}' in str(brogue.parse(text, CONTEXT))


def test_signatures_tell_apart_all_that_they_cover():
    tails = ["() : () -> ()", "() : () -> i32", "() : () -> (i32, i32)", "() : () -> (i32, i64)", "(%a) : (i32) -> ()"]
    tails += ["(%wide) : (i64) -> ()", "() {a} : () -> ()", "() <{a}> : () -> ()", "() ({}) : () -> ()"]
    body = "".join(f'"x.y"{tail}\n' for tail in tails)
    ops = [op for op in brogue.parse(HEAD + body * 2 + "return\n}", CONTEXT).walk() if op.name == "x.y"]
    table = SignatureTable()
    found = [table.find(op) for op in ops]
    assert found[: len(tails)] == found[len(tails) :] and len(set(found)) == len(tails)


@pytest.mark.parametrize("count", [3, 100])
def test_a_use_knows_its_index(count):
    text = HEAD + f'"x.y"({", ".join(["%a"] * count)}) : ({", ".join(["i32"] * count)}) -> ()\nreturn\n}}'
    op = next(op for op in brogue.parse(text, CONTEXT).walk() if op.name == "x.y")
    value = op.operands[0]
    old = value.uses
    assert [use.index for use in old] == list(range(count))[::-1]
    op.set_operands([value] * (count + 1))
    assert sorted(use.index for use in value.uses) == list(range(count + 1))
    with pytest.raises(brogue.Error, match="has been given other operands"):
        _ = old[0].index


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["%0= arith.constant 1 : i32", "= arith.constant 1 : i32"], "expected operation name in quotes"),
        (['"x.y"() : () -> i32', '%1"x.y"() : () -> i32'], "expected '=' after SSA name"),
    ],
)
def test_a_repeated_line_has_both_a_name_and_an_equals_sign_or_neither(lines, message):
    text = "\n".join(f"module {{\n{line}\n}}" for line in lines)
    with pytest.raises(brogue.Error, match=message):
        brogue.parse(text, CONTEXT)


def test_a_table_of_signatures_survives_two_threads_that_grow_it_at_once():
    """The second thread is played by a profile function, which steps in at one call after another."""
    ops = brogue.parse("".join(f"arith.constant {number} : i32\n" for number in range(258))).regions[0].entry.ops
    for turn in range(0, 250, 3):
        table, calls = SignatureTable(), itertools.count()
        for op in ops[:256]:
            table.find(op)

        def step_in(frame, event, argument, table=table, calls=calls, turn=turn):
            if event == "call" and frame.f_code.co_name == "_link" and next(calls) == turn:
                table.find(ops[257])

        sys.setprofile(step_in)
        try:
            table.find(ops[256])
        finally:
            sys.setprofile(None)
        for entry in table._chains:
            for _ in ops:
                entry = entry and entry._next
                if entry is None:
                    break
            assert entry is None, "a chain has become a ring"
