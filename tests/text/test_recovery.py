import random
import subprocess

import pytest

import brogue
from brogue.support.diagnostics import Position
from brogue.support.source import Source
from brogue.text.parser import Parser
from brogue.text.recovery import Reading

PROGRAM = """\
#map = affine_map<(i) -> (i + 1)>
!buffer = memref<4xf32>
func.func @f(%m: !buffer, %n: index, %x: f32) -> f32 {
  %one = arith.constant 1 : index
  %r:2 = scf.for %i = %one to %n step %one iter_args(%s = %x, %t = %x) -> (f32, f32) {
    %j = affine.apply #map(%i)
    %v = memref.load %m[%j] {note = "a }"} : !buffer
    %w = arith.addf %s, %v : f32
    scf.yield %w, %t : f32, f32
  }
  cf.br ^next(%r#1 : f32)
^next(%y: f32):
  %z = "arith.mulf"(%y, %r#0) : (f32, f32) -> f32
  return %z : f32
}
"""
LAST = "func.func @g() {\n  arith.nope\n}\n"


def errors_in(text):
    return Reading(brogue.Context(), Source("f", text)).errors


@pytest.mark.parametrize(
    "old, new",
    [
        ("(i + 1)>", "(i +"),
        ("memref<4xf32>", "memref<4x>"),
        ("func.func", "func.fnuc"),
        ("%n: index", "%n: indx"),
        ("%one = arith.constant 1 : index", "%one = arith.constant"),
        ("  %one =", "  %\n  %one ="),
        ("step", "stop"),
        ('"a }"}', '"a }"'),
        ('"a }"}', '"a'),
        ("%s, %v : f32", "%s,"),
        ("%s, %v", "%s, %u"),
        ("%t : f32, f32", "%t : f32,"),
        ("br ^next", "br ^nxt"),
        ("(%y: f32)", "(%y: f33)"),
        ("-> f32\n  return", "-> \n  return"),
        ("return %z : f32", "return %z :"),
        ("return %z : f32\n}", "return %z : f32\n}}"),
    ],
)
def test_one_mistake_gives_one_error_and_hides_no_other(old, new):
    text = PROGRAM.replace(old, new, 1) + LAST
    found = [each.message for each in errors_in(text)]
    assert len(found) == 2 and "custom op 'arith.nope' is unknown" in found, found


def test_the_first_error_is_the_parsers_whatever_the_damage():
    rng = random.Random(0)
    for _ in range(300):
        at = rng.randrange(len(PROGRAM))
        text = PROGRAM[:at] + rng.choice(["", "{", "}", "%", "^b", " x ", "(", "\n"]) + PROGRAM[at + rng.randrange(9) :]
        found = errors_in(text)
        try:
            Parser(brogue.Context(), Source("f", text)).parse_file()
        except brogue.Error as error:
            assert found and abs(found[0].position.line - error.diagnostics[0].position.line) <= 1, text
        else:
            assert not found, text


def test_a_position_ends_with_its_token():
    line = '"é" %a#1, @"x y" -> é'
    assert [Position("f", 1, column, line).end_column for column in (1, 5, 6, 10, 12, 19, 22)] == [
        5,
        5,
        10,
        11,
        18,
        21,
        24,
    ]


def lines_of_errors(path, text, *command):
    path.write_text(text)
    done = subprocess.run(["brogue", *command, path], capture_output=True, text=True)
    return done.returncode, [int(line.split(":")[1]) for line in done.stderr.splitlines() if ": error: " in line]


def test_the_commands_report_several_errors_but_tests_expect_only_the_first(tmp_path):
    text = "arith.no // expected-error {{unknown}}\narith.nor\n"
    assert lines_of_errors(tmp_path / "a.mlir", text, "opt") == (1, [1, 2])
    assert lines_of_errors(tmp_path / "a.mlir", text, "opt", "--verify-diagnostics") == (0, [])
    assert lines_of_errors(tmp_path / "a.mlir", text * 50, "opt") == (1, [*range(1, 21)])
    tables = "class A { int i = ; }\ndef B : A;\ndef C : Nope;\n"
    assert lines_of_errors(tmp_path / "a.td", tables, "tblgen", "--dump-json") == (1, [1, 3])
