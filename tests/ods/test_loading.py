"""Which dialects a file gives, the cache, and dialects found in a tree of .td files."""

import shutil
import subprocess

import pytest

import brogue
from brogue.ods import describing

BASE = """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
def Lib : Dialect { let name = "lib"; let useDefaultTypePrinterParser = 1; }
def Thing : TypeDef<Lib, "Thing"> { let mnemonic = "thing"; }
class Lib_Op<string name> : Op<Lib, name> { let assemblyFormat = "attr-dict"; }
"""


def test_a_loaded_dialect_replaces_a_built_in_one(bench):
    path = bench.write("mine.td", BASE.replace('"lib"', '"arith"') + 'def NopOp : Lib_Op<"nop">;')
    assert [dialect.name for dialect in brogue.load(path, bench.context)] == ["arith"]
    assert bench.lines("arith.nop") == ["arith.nop"]
    assert "is unknown" in bench.error("%0 = arith.constant 1 : i32")
    assert brogue.Context().op_spec("arith.constant") is not None


def test_an_included_dialect_replaces_nothing_but_can_be_used(bench):
    bench.write("base.td", BASE + 'def Math : Dialect { let name = "math"; }')
    bench.td("""
include "base.td"
include "mlir/IR/BuiltinTypes.td"
def MakeOp : D_Op<"make"> { let results = (outs Thing); let assemblyFormat = "attr-dict"; }""")
    assert bench.lines("%0 = d.make", generic=True) == ['%0 = "d.make"() : () -> !lib.thing']
    assert bench.context.op_spec("math.sin") is not None
    assert bench.unchecked('"lib.elsewhere"() : () -> ()') == {"lib.elsewhere": ["no loaded file defines it"]}
    assert "does not allow unknown operations" in bench.error('"d.elsewhere"() : () -> ()')


def test_files_of_one_dialect_add_up(bench):
    bench.write("base.td", BASE)
    for name in "ab":
        text = f'include "base.td"\ndef AnOp : Lib_Op<"{name}"> {{ let results = (outs Thing); }}'
        (dialect,) = brogue.load(bench.write(f"{name}.td", text), bench.context)
        assert bench.lines(f"%0 = lib.{name}") == [f"%0 = lib.{name}"]
    first, second = bench.parse("%0 = lib.a\n%1 = lib.b").regions[0].entry.ops
    assert (dialect.op_names, first.result.type) == (["lib.a", "lib.b"], second.result.type)


def test_a_python_dialect(bench):
    text = 'from brogue.declare import Dialect, Op\nclass Nop(Op, name="py.nop", syntax="{}"): ...\n'
    text += 'D = Dialect("py", [Nop])'
    assert [dialect.name for dialect in bench.py(text.format("attr-dict"), "good.py")] == ["py"]
    assert bench.lines("py.nop") == ["py.nop"]
    with pytest.raises(brogue.Error, match="bad.py:2:1: error: in the format of 'py.nop'"):
        bench.py(text.format("$x attr-dict"), "bad.py")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "must be a .td or a .py file"),
        ("a.td", "def x;", "defines no dialect"),
        ("a.td", None, "cannot open"),
    ],
)
def test_files_that_give_nothing(bench, name, text, message):
    with pytest.raises(brogue.Error, match=message):
        brogue.load(bench.folder / name if text is None else bench.write(name, text), bench.context)


def test_an_exception_in_a_hook_is_no_traceback(bench):
    td = bench.write("lib.td", BASE + 'def NopOp : Lib_Op<"nop">;')
    text = (
        'from brogue.ods import Hooks\nhooks = Hooks()\n@hooks.op("lib.*")\nclass A:\n  def verify(self): self.oops\n'
    )
    command = ["brogue", "opt", "--load", td, "--load", bench.write("hooks.py", text)]
    done = subprocess.run(command, input="lib.nop", capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "hooks.py:5:21: error: AttributeError" in done.stderr


class TestCache:
    @pytest.fixture
    def op_names(self, bench, monkeypatch):
        bench.write("far/base.td", BASE + 'def AOp : Lib_Op<"a">;\n#ifdef MORE\ndef MOp : Lib_Op<"m">;\n#endif\n')
        main = bench.write("main.td", 'include "base.td"\n')
        evaluate = describing.evaluate_ods
        self.evaluations = 0

        def counted(*arguments):
            self.evaluations += 1
            return evaluate(*arguments)

        monkeypatch.setattr(describing, "evaluate_ods", counted)
        folders = [bench.folder / "near", bench.folder / "far"]
        return lambda *defines: brogue.load(main, brogue.Context(), include_dirs=folders, defines=defines)[0].op_names

    def test_a_second_load_evaluates_nothing(self, op_names):
        assert (op_names(), op_names(), self.evaluations) == (["lib.a"], ["lib.a"], 1)
        assert op_names("MORE") == ["lib.a", "lib.m"]

    def test_a_changed_include(self, bench, op_names):
        op_names()
        path = bench.folder / "far/base.td"
        before = shutil.copy2(path, bench.folder / "before")
        path.write_text(path.read_text().replace('"a"', '"b"'))
        shutil.copystat(before, path)
        assert op_names() == ["lib.b"]

    def test_a_new_file_that_hides_an_include(self, bench, op_names):
        op_names()
        bench.write("near/base.td", BASE + 'def NOp : Lib_Op<"n">;')
        assert op_names() == ["lib.n"]

    @pytest.mark.parametrize(
        "damage",
        [
            lambda data: data.replace(b"lib.a", b"lib.z"),
            lambda data: data[:-9],
            lambda data: b"",
            lambda data: b"\xff\n[",
        ],
    )
    def test_a_damaged_entry(self, bench, op_names, damage):
        op_names()
        (entry,) = bench.folder.glob("cache/*/*")
        entry.write_bytes(damage(entry.read_bytes()))
        assert (op_names(), op_names(), self.evaluations) == (["lib.a"], ["lib.a"], 2)

    def test_a_cache_that_cannot_be_written(self, bench, op_names):
        bench.write("cache", "a file, where the folder should be")
        assert (op_names(), op_names(), self.evaluations) == (["lib.a"], ["lib.a"], 2)


class TestUpstream:
    def context(self, folder):
        context = brogue.Context()
        brogue.load_upstream(folder, context)
        return context

    def test_all_files_of_a_dialect_are_found(self, bench):
        root = bench.folder / "include"
        bench.write("include/mlir/Dialect/Lib/Base.td", BASE)
        include = 'include "mlir/Dialect/Lib/Base.td"\n'
        bench.write("include/mlir/Dialect/Lib/Ops.td", include + 'def AOp : Lib_Op<"a">;')
        assert self.context(root).dialect("lib").op_names == ["lib.a"]
        assert self.context(root).dialect("other") is None
        bench.write(
            "include/mlir/Dialect/Far/More.td", include + 'class Mid<string n> : Lib_Op<n>;\ndef BOp : Mid<"b">;'
        )
        assert sorted(self.context(root).dialect("lib").op_names) == ["lib.a", "lib.b"]

    def test_a_missing_folder(self, bench):
        with pytest.raises(brogue.Error, match="cannot open the folder"):
            self.context(bench.folder / "nowhere")
