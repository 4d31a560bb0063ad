import contextlib
import random
import re
from pathlib import Path

import pytest

from brogue.support.diagnostics import Error
from brogue.tablegen.evaluator import survey
from brogue.tablegen.json_dump import dump_json
from brogue.tablegen.operators import OPERATORS

STATEMENTS = Path(__file__).with_name("statements.td").read_text()
DEEP = 100_000


def doubling(first, step):
    return first + "".join(step.replace("NEW", f"v{i + 1}").replace("OLD", f"v{i}") for i in range(60))


ERRORS = {
    "def x : Zork;": "1:9: error: Couldn't find class 'Zork'",
    "class Base; def x : Bas;": "did you mean 'Base'?",
    "def x { int i = y; }": "1:17: error: Variable not defined: 'y'",
    "def x { let i = 1; }": "1:13: error: Value 'i' unknown!",
    'def x { int i = "s"; }': "Field 'i' of type 'int' is incompatible with value '\"s\"' of type 'string'",
    "def x { bits<2> i = 4; }": "Field 'i' of type 'bits<2>' is incompatible with value '4'",
    "def x;\ndef x;": "2:5: error: def already exists: x",
    "class C<int n>; def x : C;": "1:25: error: value not specified for template argument 'C:n'",
    "class C<int n>; def x : C<1, 2>;": "Too many template arguments: 2",
    "def x { int p; int q = p; }": "1:5: error: Initializer of 'q' in 'x' could not be fully resolved: p",
    'class A; def x { A a = !cast<A>("no"); }': "Undefined reference to record: 'no'",
    'class C<int n> { assert n, "got " # n; } def x : C<0>;': "1:25: error: assertion failed: got 0",
    "def x { int i = !div(1, 0); }": "1:17: error: Illegal operation: division by zero",
    'def x { int i = !add(1, "s"); }': "expected value of type 'int', got 'string'",
    'def x { bit i = !match("a", "(a"); }': "invalid regex '(a'",
    "multiclass M { def a { int j; int k = j; } }\ndefm x : M;": "2:10: note: instantiated",
    "#ifdef A\ndef x;": "1:1: error: reached EOF without matching #endif",
    'def x { string s = "a; }': "1:20: error: end of line in string literal",
    'include "none.td"': "1:9: error: could not find include file 'none.td'",
}

RUNAWAYS = {
    "self include": 'include "main.td"',
    "class recursion": "class C<int n> { int v = C<!add(n, 1)>.v; } def x : C<0>;",
    "same arguments": "class C<int n> { int v = C<n>.v; } def x : C<0>;",
    "branching recursion": "class C<int n, int d> { int v = !if(d, !add(C<!mul(n, 2), !sub(d, 1)>.v, "
    "C<!add(!mul(n, 2), 1), !sub(d, 1)>.v), 1); } def x : C<1, 50>;",
    "range": "defvar v = !range(2000000000);",
    "splat": "defvar v = !listsplat(0, 2000000000);",
    "foreach range": "foreach i = 0...2000000000 in def x # i;",
    "nested loops": "class C; foreach i = 0...999 in foreach j = 0...999 in foreach k = 0...999 in def : C;",
    "wide bits": "def x { bits<2000000000> b; }",
    "deep list": "defvar v = " + "[" * DEEP,
    "deep type": "deftype T = " + "list<" * DEEP,
    "deep operator": "defvar v = " + "!not(" * DEEP,
    "deep blocks": "if 1 then " * DEEP,
    "long paste": 'defvar v = "a"' + ' # "a"' * DEEP + ";",
    "deep dag": "def op; defvar v = !foldl((op), !range(5000), d, i, (op d));",
    "deep pattern": 'defvar v = !match("a", "' + "(" * DEEP + '");',
    "doubling string": doubling('defvar v0 = "ab";', "defvar NEW = !strconcat(OLD, OLD);"),
    "doubling list": doubling("defvar v0 = [1];", "defvar NEW = OLD # OLD;"),
    "doubling tree": doubling("defvar v0 = [1];", "defvar NEW = [OLD, OLD];"),
    "doubling expression": doubling("class v0<int n> { int v = n; }", "class NEW<int n> : OLD<!add(n, n)>;"),
    "doubling multiclass": doubling("multiclass v0 { def a; }", "multiclass NEW { defm a : OLD; defm b : OLD; }"),
    "doubling bases": doubling("class v0;", "class aNEW : OLD; class bNEW : OLD; class NEW : aNEW, bNEW;"),
}


@pytest.mark.parametrize("text", ERRORS)
def test_error(run, text):
    with pytest.raises(Error, match=re.escape(ERRORS[text])):
        run(text)


@pytest.mark.parametrize("name", RUNAWAYS)
def test_runaway_input_meets_a_limit(run, name):
    with pytest.raises(Error, match=r"main.td:1:\d+: error: .*limit of \d+"):
        run(RUNAWAYS[name])


def test_a_pattern_cannot_backtrack_for_ever(run):
    assert run('def x { bit b = !match("' + "a" * 60 + '!", "^(a+)+$"); }')["x"].boolean("b") is False


def test_nesting_within_the_limit(run):
    assert run("def x { int i = " + "!not(" * 1000 + "0" + ")" * 1000 + "; }")["x"].integer("i") == 0


def test_the_include_chain_is_given(run, tmp_path):
    (tmp_path / "middle.td").write_text('\ninclude "inner.td"')
    (tmp_path / "inner.td").write_text("\n\ndef x : Missing;")
    with pytest.raises(Error) as caught:
        run('include "middle.td"')
    [error] = caught.value.diagnostics
    places = [(Path(entry.position.file).name, entry.position.line) for entry in [error, *error.notes]]
    assert places == [("inner.td", 3), ("middle.td", 2), ("main.td", 1)]


def test_files_as_editors_save_them(run):
    text = STATEMENTS + "def lines { code c = [{a\nb}]; }"
    assert dump_json(run(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())) == dump_json(run(text))
    assert run(b'def x { string s = "\xff"; } // \xfe')["x"].string("s") == "\udcff"
    assert len(run("")) == 0
    with pytest.raises(Error, match="must be UTF-8"):
        run(text.encode("utf-16"))


def evaluates_or_reports(run, text):
    with contextlib.suppress(Error):
        dump_json(run(text))
        return True
    return False


@pytest.mark.parametrize("seed", range(3))
def test_damaged_input_raises_only_error(run, seed):
    chance = random.Random(seed)
    tokens = re.findall(r'\s+|"[^"\n]*"|[!$#]?\w+|.', STATEMENTS)
    outcomes = set()
    for _ in range(100):
        damaged = list(tokens)
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(damaged))
            damaged[at] = chance.choice(["", "?", "-1", chance.choice(tokens), chance.choice(list(OPERATORS))])
        text = "".join(damaged)
        outcomes.add(evaluates_or_reports(run, text[: chance.randrange(len(text))] if chance.random() < 0.1 else text))
    assert outcomes == {True, False}


@pytest.mark.parametrize("seed", range(3))
def test_any_operands_raise_only_error(run, seed):
    chance = random.Random(seed)
    operands = [
        "?",
        "0",
        "-1",
        "n",
        '""',
        '"a"',
        "s",
        "[1]",
        "[]<int>",
        '["a", ?]',
        "l",
        "0b10",
        "op",
        "(op 1:$a)",
        "(?)",
    ]
    outcomes = set()
    for name, operator in list(OPERATORS.items()) * 8:
        given = chance.choice(["<int>", "<A>", "<list<bit>>", "<bits<2>>"]) if operator.takes_type else ""
        call = f"{name}{given}({', '.join(chance.choices(operands, k=len(operator.operands)))})"
        text = f"class A; def op : A; class C<int n, string s, list<int> l> {{ field string r = !repr({call}); }}"
        outcomes.add(evaluates_or_reports(run, text + 'def x : C<1, "a", []>; def y : C<?, ?, ?>;'))
    assert outcomes == {True, False}


def test_a_survey_goes_down_a_cycle_of_includes_only_once(tmp_path):
    path = tmp_path / "twice.td"
    path.write_text('include "twice.td"\ninclude "twice.td"\n')
    messages = [error.message for error in survey(str(path), [], [], []).errors]
    assert messages[0] == "includes nest deeper than the limit of 200 levels"
    assert len(messages) < 1000
