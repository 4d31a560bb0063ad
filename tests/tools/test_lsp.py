"""Drives `brogue lsp` as an editor does. One server has two dialects: `oven` only as .td files, and `mill` with C++."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CLIENT = runpy.run_path(str(ROOT / "tools/lsp_client.py"))
Editor, Refusal = CLIENT["Editor"], CLIENT["Refusal"]
ERROR, HINT = 1, 4
TD, CPP, FILE = "oven/Oven.td", "mill/lib/MillOps.cpp", "a file é.mlir"

OVEN = """\
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Oven_Dialect : Dialect { let name = "oven"; let useDefaultTypePrinterParser = 1; }
// The base of <b>all</b> ops.
class Oven_Op<string word, list<Trait> traits = []> : Op<Oven_Dialect, word, traits>;
def Oven_Heat : I32EnumAttr<"Heat", "how hot", [I32EnumAttrCase<"low", 0>, I32EnumAttrCase<"high", 1>]>;
def Oven_Loaf : TypeDef<Oven_Dialect, "Loaf"> { let mnemonic = "loaf"; let summary = "Bread"; }

def Oven_BakeOp : Oven_Op<"bake"> {
  let summary = "Bakes *a* <img src=x> [loaf](y)";
  let description = [{ It takes an hour. <script> ![picture](z) }];
  let arguments = (ins I32:$dough, Oven_Heat:$heat);
  let results = (outs Oven_Loaf:$loaf);
  let assemblyFormat = "$dough `until` $heat attr-dict";
}
include "More.td"
"""
MORE = 'def Oven_CoolOp : Oven_Op<"cool"> { let assemblyFormat = "attr-dict"; }\n'
PROGRAM = """\
!bread = !oven.loaf
func.func @bake(%dough: i32, %c: i1) -> !bread {
  %loaf = oven.bake %dough until high {note = "%dough @bake"}  // %dough
  %pair:2 = scf.if %c -> (i32, i32) {
    %x = arith.addi %dough, %dough : i32
    scf.yield %x, %x : i32, i32
  } else {
    %x = arith.muli %dough, %dough : i32
    scf.yield %x, %dough : i32, i32
  }
  cf.br ^done(%pair#1 : i32)
^done(%last: i32):
  return %loaf : !bread
}
module @inner {
  func.func private @bake(%dough: i32, %c: i1) -> !bread
}
func.func @main(%dough: i32, %c: i1) attributes {other = @inner::@bake} {
  %0 = call @bake(%dough, %c) : (i32, i1) -> !bread
  return
}
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    root = tmp_path_factory.mktemp("a folder é")
    shutil.copytree(ROOT / "tests/ods/sample_project", root / "mill")
    (root / "oven").mkdir()
    (root / TD).write_text(OVEN)
    (root / "oven/More.td").write_text(MORE)
    for name in ("hooks", "oven/Oven", "conftest", "pygls", "sitecustomize"):
        (root / f"{name}.py").write_text(f"open({str(root / 'ran')!r}, 'w')")
    with Editor(["brogue", "lsp"], root) as editor:
        yield editor
        assert editor.quit() == 0
    assert not (root / "ran").exists()


@pytest.fixture
def editor(server):
    server.open(FILE, PROGRAM)
    yield server
    for name in server.texts:
        server.close(name)
    server.texts.clear()


def marked(editor, name=FILE):
    return [(each["range"]["start"]["line"], editor.text_in(name, each["range"])) for each in editor.diagnostics(name)]


def messages(editor, name=FILE):
    return [each["message"] for each in editor.diagnostics(name)]


def hover(editor, place, name=FILE):
    return editor.ask("hover", name, place)["contents"]["value"]


def offers(editor, place, name=FILE):
    return [each["label"] for each in editor.ask("completion", name, place)["items"]]


def line_of_definition(editor, place, name=FILE):
    found = editor.ask("definition", name, place)
    return found["uri"].rpartition("/")[2], found["range"]["start"]["line"]


def lines_of_references(editor, place):
    found = editor.ask("references", FILE, place, context={"includeDeclaration": True})
    return [each["range"]["start"]["line"] for each in found]


def renamed(editor, place, name):
    text = editor.texts[FILE]
    for edit in reversed(editor.ask("rename", FILE, place, newName=name)["changes"][editor.uri(FILE)]):
        start, end = (editor.offset(FILE, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


def test_all_errors_show_at_once_and_go_when_mended(editor):
    assert messages(editor) == []
    edits = [
        ("until high", "until warm"),
        ("arith.addi", "arith.adi"),
        ("arith.muli", "arith.mulf"),
        ("call @bake", "call @cake"),
        ("  return\n", "  return %nothing : i32\n"),
    ]
    for old, new in edits:
        editor.replace(FILE, old, new)
    assert sorted(marked(editor)) == [(2, "warm"), (4, "arith.adi"), (7, "arith.mulf"), (18, "call"), (19, "%nothing")]
    assert {each["severity"] for each in editor.diagnostics(FILE)} == {ERROR}
    for old, new in edits:
        editor.replace(FILE, new, old)
    assert messages(editor) == []


def test_hovers(editor):
    assert "%loaf: !oven.loaf" in hover(editor, "return %lo|af")
    assert "%pair#1: i32" in hover(editor, "%pair#1") and "Result 1 of `scf.if`" in hover(editor, "%pair#1")
    assert "^done(i32)" in hover(editor, "^done")
    assert "Bread" in hover(editor, "!oven.loaf")
    assert "func.func @bake(%dough: i32, %c: i1) -> !bread\n" in hover(editor, "call @|bake")
    op = hover(editor, "oven.bake")
    assert "(i32) -> !oven.loaf" in op and "It takes an hour." in op
    assert r"Bakes \*a\* \<img src=x> \[loaf\](y)" in op and r"\<script>" in op and "![" not in op
    assert editor.ask("hover", FILE, "// %|dough") is None


def test_definitions_and_references(editor):
    places = {"yield %|x, %dough": 7, "%pair#1": 3, "br ^|done": 11, "call @|bake": 1, "::@|bake": 15, "-> !|bread": 0}
    assert {place: line_of_definition(editor, place)[1] for place in places} == places
    assert line_of_definition(editor, "oven.bake") == ("Oven.td", 9)
    assert line_of_definition(editor, "!oven.loaf") == ("Oven.td", 7)
    assert line_of_definition(editor, "arith.addi")[0].endswith(".py")
    assert lines_of_references(editor, "%dough") == [1, 2, 4, 4, 7, 7, 8]
    assert lines_of_references(editor, "%x") == [4, 5, 5]
    assert lines_of_references(editor, "^done") == [10, 11]
    assert lines_of_references(editor, "@bake") == [1, 18]


def test_renaming(editor):
    assert renamed(editor, "%pair", "both") == PROGRAM.replace("%pair", "%both")
    assert renamed(editor, "^done", "^end") == PROGRAM.replace("^done", "^end")
    assert renamed(editor, "!bread", "food") == PROGRAM.replace("!bread", "!food")
    expected = PROGRAM.replace("func @bake", 'func @"a b"').replace("call @bake", 'call @"a b"')
    assert renamed(editor, "@bake", "a b") == expected
    for place, name in [("%x", "loaf"), ("%dough", "x"), ("@bake", "main"), ("%x", "a b"), ("arith", "x")]:
        with pytest.raises(Refusal):
            renamed(editor, place, name)
    editor.replace(FILE, "@main(%dough: i32", "@main(%dough: 32")
    assert renamed(editor, "@main(%|dough", "d").endswith(
        "(%d: 32, %c: i1) attributes {other = @inner::@bake} {\n  %0 = call @bake(%d, %c) : (i32, i1) -> !bread\n"
        "  return\n}\n"
    )
    editor.open(
        FILE, '"func.func"() <{sym_name = "f", function_type = () -> ()}> ({\n call @f() : () -> ()\n}) : () -> ()'
    )
    assert renamed(editor, "@f", "g") == editor.texts[FILE].replace('"f"', '"g"').replace("@f", "@g")


def test_completion(editor):
    def after(typed):
        editor.open(FILE, PROGRAM.replace("    scf.yield %x, %dough", f"    {typed}\n    scf.yield %x, %dough"))
        return offers(editor, f"    {typed}|\n    scf.yield %x, %dough")

    assert after("%y = arith.addi %x, %") == ["%x", "%loaf", "%c", "%dough"]
    assert after("%y = oven.") == ["oven.bake", "oven.cool"]
    assert {"oven", "mill", "arith"} <= {*after("")}
    assert {"until", "low", "high", "i32"} <= {*after("%y = oven.bake %x ")}
    assert after("mill.spin 3 ")[0] == "times"
    assert after("%y = ub.poison : !oven.") == ["!oven.loaf"]
    assert {"!bread", "!oven"} <= {*after("%y = ub.poison : !")}
    assert after("oven.cool {a = #mill.") == ["#mill.recipe"]
    assert {*after("func.call @")} == {"@bake", "@inner", "@main"}
    assert after("// %") == []
    assert offers(editor, "br ^|done") == ["^done"]


def test_outline_and_colours(editor):
    outline = [
        (each["name"], [one["name"] for one in each.get("children", ())]) for each in editor.ask("documentSymbol", FILE)
    ]
    assert outline == [("!bread", []), ("bake", []), ("inner", ["bake"]), ("main", [])]
    editor.open(FILE, '\n %a = arith.constant {k = "😀"} 1 : i32 // é')
    legend = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    data = editor.ask("semanticTokens/full", FILE)["data"]
    assert [(*data[at : at + 3], legend[data[at + 3]]) for at in range(0, len(data), 5)] == [
        (1, 1, 2, "variable"),
        (0, 5, 14, "function"),
        (0, 16, 1, "property"),
        (0, 4, 4, "string"),
        (0, 6, 1, "number"),
        (0, 4, 3, "type"),
        (0, 4, 4, "comment"),
    ]


def test_a_file_as_windows_saves_it(editor):
    editor.open(
        FILE,
        '\ufeff%a = arith.constant {s = "😀é\u2028"} 1 : i3x\r\n%b = arith.addi %a, %a {s = "😀"} : f32\r\nbad\r\n',
    )
    assert marked(editor)[0][0] == 0 and marked(editor)[-1] == (2, "bad")
    editor.replace(FILE, "i3x", "i32")
    editor.replace(FILE, "bad", "")
    assert marked(editor) == [(1, "%a")]
    editor.replace(FILE, "f32", "i32")
    assert marked(editor) == []
    assert renamed(editor, "%a", "z") == editor.texts[FILE].replace("%a", "%z")


def test_a_test_file_with_parts_and_expectations(editor):
    part = '%0 = "x.y"() : () -> i32\n// expected-error@+1 {{is unknown}}\narith.nope\n'
    editor.open(FILE, f"// RUN: opt -allow-unregistered-dialect\n{part}// -----\n{part}// -----\narith.nope")
    assert [(each["range"]["start"]["line"], each["severity"]) for each in editor.diagnostics(FILE)] == [
        (9, ERROR),
        (3, HINT),
        (7, HINT),
    ]
    assert lines_of_references(editor, "-\n%|0") == [5]


def test_an_error_is_marked_at_its_op_whatever_its_location(editor):
    editor.open(FILE, '%a = arith.constant 1 : i32\n%b = arith.addf %a, %a : i32 loc("model.py":9:9)')
    assert marked(editor) == [(1, "arith.addf")]


@pytest.mark.parametrize("edited, old, new", [(TD, "`until`", "`till`"), (CPP, '"times"', '"turns"')])
def test_an_unsaved_edit_to_a_dialect_shows_in_open_files(editor, edited, old, new):
    editor.open(FILE, PROGRAM + "mill.spin 3 times\n")
    editor.open(edited)
    assert messages(editor) == []
    editor.replace(edited, old, new)
    assert [f"expected '{new[1:-1]}'" in each for each in messages(editor)] == [True]
    editor.close(edited)
    assert messages(editor) == []


def test_a_dialect_that_does_not_load_is_reported_once(editor):
    editor.open(TD)
    editor.open(FILE, "oven.cool\noven.cool\noven.cool\n")
    assert messages(editor) == []
    editor.replace(TD, '"oven";', '"oven"')
    assert ["cannot load the dialect 'oven'" in each for each in messages(editor)] == [True]


def test_a_change_on_the_disk_shows_too(editor):
    editor.open(FILE, "oven.cool")
    assert messages(editor) == []
    for text, count in [(MORE.replace("cool", "chill"), 1), (MORE, 0)]:
        (editor.root / "oven/More.td").write_text(text)
        editor.published.clear()
        editor.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": editor.uri("oven/More.td"), "type": 2}]})
        assert len(messages(editor)) == count


def test_errors_in_tables(editor):
    editor.open("oven/More.td")
    assert messages(editor, "oven/More.td") == []
    editor.close("oven/More.td")
    editor.open(TD)
    editor.replace(TD, "$heat attr", "$hat attr")
    assert [line for line, _ in marked(editor, TD)] == [14]
    editor.replace(TD, 'let mnemonic = "loaf"', 'let mnemnic = "loaf"')
    editor.replace(
        TD, 'include "More.td"', 'def A { string s = "open;\n}\ndef B { int i = 1;\ndef C : Nope;\ndef D : Nor;'
    )
    assert [line for line, _ in marked(editor, TD)] == [7, 16, 19, 20]
    assert marked(editor, TD)[0] == (7, "mnemnic")


def test_names_in_tables(editor):
    editor.open(TD)
    assert "class Oven_Op<string word, list<Trait> traits = []>" in hover(editor, ': Oven_|Op<"bake', TD)
    assert r"The base of \<b>all\</b> ops." in hover(editor, ': Oven_|Op<"bake', TD)
    assert "Bread" in hover(editor, "outs |Oven_Loaf", TD)
    assert "dag arguments" in hover(editor, "arguments", TD)
    assert line_of_definition(editor, "outs |Oven_Loaf", TD) == ("Oven.td", 7)
    assert line_of_definition(editor, ", |word,", TD) == ("Oven.td", 5)
    assert line_of_definition(editor, "More.td", TD) == ("More.td", 0)
    editor.replace(TD, "  let results", "  let has\n  let results")
    assert {"hasVerifier", "regions"} <= {*offers(editor, "let has|", TD)}
    assert {"I64", "Oven_Heat", "Variadic"} <= {*offers(editor, "ins I|32", TD)}


@pytest.mark.compiled_only
def test_memory_stays_flat(editor):
    def kibibytes_after(numbers):
        for number in numbers:
            editor.replace(CPP, f"/*{number}*/", f"/*{number + 1}*/")
            assert messages(editor) == []
        editor.ask("hover", FILE, "%loaf")
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{editor.process.pid}/status").read_text())[1])

    editor.open(FILE, PROGRAM + "mill.spin 3 times\n" * 500)
    editor.open(CPP, "/*0*/" + (editor.root / CPP).read_text())
    settled = kibibytes_after(range(10))
    assert kibibytes_after(range(10, 26)) - settled < 16 * 1024


def test_the_script_takes_llvms_flags_and_only_named_python_is_run(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from brogue.declare import Dialect, Op\nprint('noise', flush=True)\n"
        "class Nap(Op, name='mine.nap'):\n    'Sleeps.'\nMINE = Dialect('mine', [Nap])\n"
    )
    script = [sys.executable, "-P", "-c", "import brogue_command; brogue_command.run_lsp()"]
    flags = ["--log=error", "--pretty", "--stdio", "--tablegen-compilation-database=x.yml", "--load", "mine.py"]
    able = {"textDocument": {"synchronization": {"dynamicRegistration": True}}}
    with Editor([*script, *flags], tmp_path, able) as editor:
        editor.open(FILE, '"mine.nap"() : () -> ()')
        assert messages(editor) == []
        assert line_of_definition(editor, "mine.nap") == ("mine.py", 2)
        assert [each["method"] for each in editor.received] == ["client/registerCapability"]
        editor.process.stdin.close()
        assert editor.process.wait(30) == 1
    done = subprocess.run(["brogue", "lsp", "--log=loud"], capture_output=True, text=True)
    assert done.returncode == 1 and "'--log' takes" in done.stderr
