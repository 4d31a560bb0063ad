import json
import shutil
import subprocess
from pathlib import Path

import pytest

from brogue.cli.tblgen import main
from brogue.tablegen import evaluate
from brogue.tablegen.json_dump import dump_json

STATEMENTS = Path(__file__).with_name("statements.td")
TBLGEN = shutil.which("llvm-tblgen-22")
needs_llvm = pytest.mark.skipif(TBLGEN is None, reason="needs llvm-tblgen-22")

PRELUDE = "class A<int n> { int v = n; } class B : A<1>; def op; def other; def a : A<3>; def b : B;\n"

# Each expression, and its value as !repr spells it.
EXPRESSIONS = {
    "!add(1, 2, 0b11)": "6",
    "!sub(1, 3)": "-2",
    "!mul(0x7fffffffffffffff, 2)": "-2",
    "!div(-7, 2)": "-3",
    "[!and(6, 3), !or(6, 3), !xor(1, 2, 7), !not(5), !logtwo(9)]": "[2, 7, 4, 0, 3]",
    "[!shl(1, 63), !sra(-8, 1), !srl(-1, 63)]": "[-9223372036854775808, -4, 1]",
    '[!eq(a, a), !ne("x", "x"), !lt("a", "B"), !le(1, 1), !gt(2, 1), !ge(1, 2)]': "[1, 0, 0, 1, 1, 0]",
    '!if(0, "x", "y")': '"y"',
    "!cond(false: 1, true: 2)": "2",
    '!strconcat("a", "b" "c", "d") # 1 # a': '"abcd1a"',
    '!subst("a", "xy", "banana")': '"bxynxynxy"',
    '[!substr("hello", 1, 2), !substr("hello", 3), !toupper("aé"), !tolower("AB")]': '["el", "lo", "Aé", "ab"]',
    '[!find("abcabc", "c", 3), !find("a", "b"), !size("é"), !empty(""), !size((op 1))]': "[5, -1, 2, 1, 1]",
    '!interleave([1, 2], "-")': '"1-2"',
    '[!match("ab1", "^[[:alpha:]]+[^a-z]$"), !match("aa", "^(a|b){3,}"), !match("a.", "a\\\\.?$")]': "[1, 0, 1]",
    '[!match("]", "[]a]"), !match("xaaay", "xa{1,2}y"), !match("d", "\\\\d"), !match("", "^a*$")]': "[1, 0, 1, 1]",
    "!listconcat([1], [], [2]) # [3]": "[1, 2, 3]",
    '!listsplat("a", 2)': '["a", "a"]',
    "!listremove([a, b, a], [a])": "[b]",
    "!listflatten([[1], [2, 3]])": "[1, 2, 3]",
    "[!range(2), !range(5, 1, -2), !range([7]), !tail([1, 2])]": "[[0, 1], [5, 3], [0], [2]]",
    "!head([4, 5])": "4",
    "[1, 2, 3, 4][3-2, 0, [1]]": "[4, 3, 1, 2]",
    "!foreach(i, [1, 2], !foreach(j, [10], !add(i, j)))": "[[11], [12]]",
    "!foreach(i, (op a, (other a:$n)), !subst(a, b, i))": "(op b, (other b:$n))",
    "!filter(i, [1, 2, 3], !gt(i, 1))": "[2, 3]",
    '!foldl("", ["a", "b"], sum, i, i # sum)': '"ba"',
    "{1, 0b10, 6{1...0}}": "{ 1, 1, 0, 1, 0 }",
    "!cast<bits<3>>(-1)": "{ 1, 1, 1 }",
    '!cast<A>("a").v': "3",
    '[!isa<B>(a), !isa<A>(b), !exists<A>("a"), !exists<A>("op"), !exists<A>("no")]': "[0, 1, 1, 0, 0]",
    "[!initialized(?), !initialized(a)]": "[0, 1]",
    '[!instances<A>(), !instances<A>("^b")]': "[[a, b], [b]]",
    "!eq(A<7>, A<7>)": "1",
    "!con((op:$p 1:$x), (? 2))": "(op:$p 1:$x, 2)",
    '!dag(op, [1, 2], ["x", ?])': "(op 1:$x, 2)",
    "[!getdagop((op 1))]": "[op]",
    '[!getdagopname((op:$n)), !getdagname((op 1:$x), 0), !getdagarg<string>((op "s":$x), "x")]': '["n", "x", "s"]',
    '[!setdagop((op 1), other), !setdagopname((op), "n")]': "[(other 1), (op:$n)]",
    '!setdagname(!setdagarg((op 1:$x), "x", 5), 0, "y")': "(op 5:$y)",
}


def llvm_json(*arguments):
    return subprocess.run([TBLGEN, "--dump-json", *arguments], capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_expression(run, expression):
    records = run(f"{PRELUDE} def x {{ string s = !repr({expression}); }}")
    assert records["x"].string("s") == EXPRESSIONS[expression]


@needs_llvm
def test_expressions_agree_with_llvm(run, tmp_path):
    defs = [f"def x{index} {{ string s = !repr({expression}); }}" for index, expression in enumerate(EXPRESSIONS)]
    assert dump_json(run(PRELUDE + "\n".join(defs))) == llvm_json(tmp_path / "main.td")


def test_statements():
    records = evaluate(str(STATEMENTS))
    summary = records["summary"]
    assert summary.integer("factorial") == 120
    assert summary.integers("values") == [8, 16, 32, -1, 4, 1, 1, -1, 10, 11, 15]
    assert summary.integer("total") == 96
    assert summary.integers("slice") == [32, 16, 8]
    assert summary.string("kind") == "match"
    assert records["add_i16"].string("text") == "add3"
    assert records["signed_add"].integers("marks") == [1, 2]
    assert records["sub_inner_i1"].string("own") == "sub_inner_i1"
    assert records["item5"].integer("twice") == 30
    assert "never" not in records


@needs_llvm
def test_statements_agree_with_llvm():
    assert dump_json(evaluate(str(STATEMENTS))) == llvm_json(STATEMENTS)


def test_one_evaluation_leaves_nothing_behind_for_the_next(run):
    for taken in range(4):
        anonymous = "def;" * taken
        records = run(f"class C {{ string own = NAME; }} {anonymous} def : C;")
        assert records[f"anonymous_{taken}"].string("own") == f"anonymous_{taken}"
    for first in ("class D; def : C;", "def anonymous_0; def : C;"):
        (record,) = run(f"class C {{ string own = NAME; }} {first}").derived_from("C")
        assert record.string("own") == record.name


def test_what_older_releases_accepted(run):
    records = run("""
        def op; def other;
        class C<int n = ?> { int v = n; code c = "text"; };
        def x : C { dag d = !setop((op 1), !getop((other))); }
    """)
    assert records["x"].integer("v") is None
    assert records["x"].dag("d").operator is records["other"]


def test_and_stops_at_a_false_operand(run):
    records = run("class C<int n> { bit b = !and(!ne(n, 0), !div(4, n)); } def x : C<0>;")
    assert records["x"].boolean("b") is False


def test_isa_waits_for_the_record(run):
    records = run("class A; class B; def both : A, B; class C<A a> { bit b = !isa<B>(a); } def x : C<both>;")
    assert records["x"].boolean("b") is True


def test_instances_come_in_natural_order(run):
    records = run("class R; def r10 : R; def r2 : R; def q : R; def x { list<R> all = !instances<R>(); }")
    assert [record.name for record in records["x"].records("all")] == ["q", "r2", "r10"]


def test_command_line(tmp_path, capsys):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/base.td").write_text("#ifdef WIDE\ndefvar n = 64;\n#else\ndefvar n = 32;\n#endif\n")
    (tmp_path / "a.td").write_text('include "base.td"\ndef x { int v = n; dump "v is " # v; }')
    output = tmp_path / "out.json"
    assert main([str(tmp_path / "a.td"), "--dump-json", "-I", str(tmp_path / "lib"), "-DWIDE", "-o", str(output)]) == 0
    assert json.loads(output.read_text())["x"]["v"] == 64
    assert "a.td:2:20: note: v is 64" in capsys.readouterr().err
