import gc
import re
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

import brogue
from brogue.declare import Dialect
from brogue.passes import Pass, Pipeline, define_pass, run_passes
from brogue.passes.built_in import built_in_module, built_in_names
from brogue.passes.registry import find_pass

FILE = """from brogue.passes import define_pass
@define_pass("{name}")
def {function}(op):
    print("{says}")
"""


def pass_file(path, says, name="owned", function="speak"):
    path.write_text(FILE.format(name=name, says=says, function=function))
    return path


@pytest.fixture
def said(capsys):
    def run(name, context=None):
        run_passes(brogue.parse(""), name, context)
        return capsys.readouterr().out.strip()

    return run


def test_two_contexts_have_their_own_pass_of_one_name(tmp_path, said):
    one, other = brogue.Context(), brogue.Context()
    brogue.load(pass_file(tmp_path / "a.py", "a"), one)
    brogue.load(pass_file(tmp_path / "b.py", "b"), other)
    assert (said("owned", one), said("owned", other)) == ("a", "b")
    for stranger in (None, brogue.Context()):
        with pytest.raises(brogue.Error, match="'owned' does not refer to a registered pass"):
            said("owned", stranger)


def test_a_pipeline_finds_its_passes_in_the_context_that_it_runs_in(tmp_path, capsys):
    context, module = brogue.Context(), brogue.parse("func.func private @unused()")
    brogue.load(pass_file(tmp_path / "a.py", "a"), context)
    pipeline = Pipeline("symbol-dce").add("owned")
    with pytest.raises(brogue.Error, match="'owned' does not refer"):
        pipeline.run(module)
    assert "@unused" in str(module)
    pipeline.run(module, context)
    assert capsys.readouterr().out == "a\n"
    with pytest.raises(brogue.Error, match="'owner' does not refer.*owned"):
        Pipeline("owner", context=context)


def test_a_loaded_file_runs_its_own_passes_without_naming_the_context(tmp_path, said):
    path, context = pass_file(tmp_path / "a.py", "a"), brogue.Context()
    rest = """
import brogue
from brogue.passes import Pipeline, run_passes
run_passes(brogue.parse(""), "owned")
@define_pass("outer")
def outer(op):
    run_passes(op, "owned")
    Pipeline("owned").run(op)
"""
    path.write_text(path.read_text() + rest)
    brogue.load(path, context)
    assert said("outer", context).split() == ["a"] * 3


def test_two_files_clash_and_the_first_stays(tmp_path, said):
    context = brogue.Context()
    brogue.load(pass_file(tmp_path / "a.py", "a"), context)
    with pytest.raises(brogue.Error, match=r"(?s)b.py:2:1: error: there are two passes named 'owned'.*a.py:2:1: note"):
        brogue.load(pass_file(tmp_path / "b.py", "b"), context)
    assert said("owned", context) == "a"


@pytest.mark.parametrize("name", ["cse", "arith-expand", "convert-arith-to-llvm"])
def test_the_name_of_a_built_in_pass_is_taken(name):
    with pytest.raises(brogue.Error, match=f"'{name}' is taken by a built-in pass"):
        define_pass(name)(lambda op: None)


def test_two_functions_of_one_script_clash():
    context = brogue.Context()
    define_pass("twice", context=context)(lambda op: 1)
    with pytest.raises(brogue.Error, match="two passes named 'twice'"):
        define_pass("twice", context=context)(lambda op: 2)


def test_a_file_that_is_loaded_again_replaces_its_passes(tmp_path, said):
    context = brogue.Context()
    brogue.load(pass_file(tmp_path / "a.py", "old"), context)
    brogue.load(pass_file(tmp_path / "a.py", "new", function="renamed"), context)
    assert said("owned", context) == "new"
    brogue.load(pass_file(tmp_path / "a.py", "new", name="another"), context)
    assert [each.name for each in context.passes] == ["another"]


def test_a_notebook_cell_runs_again_and_every_context_knows_its_pass(tmp_path, said):
    notebook, early = {"__name__": "__main__"}, brogue.Context()
    brogue.load(pass_file(tmp_path / "a.py", "file", name="test-cell"), early)
    for says in ("first", "second"):
        exec(compile(FILE.format(name="test-cell", says=says, function="speak"), f"<{says}>", "exec"), notebook)
        assert said("test-cell") == said("test-cell", brogue.Context()) == says
    with pytest.raises(brogue.Error, match="two passes named"):
        exec(FILE.format(name="test-cell", says="", function="other"), notebook)
    with pytest.raises(brogue.Error, match="two passes named"):
        brogue.load(tmp_path / "a.py", brogue.Context())
    with pytest.raises(brogue.Error, match="two passes named"):
        said("test-cell", early)


def test_a_dropped_context_frees_its_passes(tmp_path):
    context = brogue.Context()
    brogue.load(pass_file(tmp_path / "a.py", "a"), context)
    function = weakref.ref(find_pass("owned", context).function)
    del context
    gc.collect()
    gc.collect()  # the first may only have released the file's module
    assert function() is None


def test_a_dialect_brings_passes(said):
    def toy(says):
        return Dialect("toy", passes=[Pass("toy-speak", lambda op: print(says))])

    context, finding = brogue.Context(), brogue.Context()
    for says in ("old", "new"):
        context.add(toy(says))
        assert said("toy-speak", context) == says
    with pytest.raises(brogue.Error, match="two passes named 'toy-speak'"):
        context.add(Dialect("other", passes=[Pass("toy-speak", lambda op: None)]))
    finding.finders.append({"toy": toy("found")}.get)
    assert said("toy-speak", finding) == "found"


def test_the_search_finds_each_built_in_pass():
    source = Path(brogue.__file__).parent
    definers = {
        ".".join(path.relative_to(source.parent).with_suffix("").parts).removesuffix(".__init__")
        for path in source.rglob("*.py")
        if re.search(r"^ *@?define_pass\(", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
    names = built_in_names()
    assert {built_in_module(name) for name in names} == definers
    assert [find_pass(name).name for name in names] == names and len(set(names)) == len(names)


def test_only_the_pass_that_is_asked_for_is_imported():
    program = """
import sys
from brogue.passes import Pipeline, define_pass
define_pass("arith-mine")(lambda op: None)
Pipeline("cse,arith-mine")
print(*sys.modules)
"""
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert {built_in_module(name) for name in built_in_names()} & set(imported) == {"brogue.passes.cse"}
    assert "importlib.metadata" not in imported
