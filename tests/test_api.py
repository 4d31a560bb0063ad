"""The public surface is the one that docs/reference/api.md lists, and importing it stays light."""

import runpy
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import brogue

ROOT = Path(__file__).parent.parent
TOOL = runpy.run_path(str(ROOT / "tools" / "api_docs.py"))


def test_the_page_is_current():
    assert (ROOT / "docs" / "reference" / "api.md").read_text(encoding="utf-8") == TOOL["page"]()


@pytest.mark.parametrize("name", TOOL["MODULES"])
def test_every_listed_name_exists(name):
    module = import_module(name)
    assert [each for each in module.__all__ if not hasattr(module, each)] == []


@pytest.mark.parametrize(
    ("old", "public", "name"),
    [
        ("brogue.ir.core", "brogue", "Block"),
        ("brogue.ir.types", "brogue.types", "F32"),
        ("brogue.ir.arrays", "brogue.arrays", "resource_from_numpy"),
        ("brogue.ir.arrays", "brogue.arrays", "to_numpy"),
    ],
)
def test_what_released_examples_import_is_still_there(old, public, name):
    assert getattr(import_module(old), name) is getattr(import_module(public), name)


def test_opt_imports_nothing_heavy():
    program = (
        "import sys; from brogue.cli.main import main; main(['opt', '--canonicalize', '-o', '/dev/null']);"
        "print(sorted({'numpy', 'llvmlite', 'argparse', 'dataclasses', 'brogue.tablegen'} & set(sys.modules)))"
    )
    source = "func.func @f() -> i1 { %0 = arith.constant true\nreturn %0 : i1 }"
    assert (
        subprocess.run([sys.executable, "-c", program], input=source, capture_output=True, text=True).stdout == "[]\n"
    )


def fresh(program):
    """What a new process prints."""
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()


def test_an_op_is_found_without_the_modules_before_its_own():
    program = """
import sys, brogue
from brogue.dialects import vector
print(vector.DIALECT.op("vector.contract").__name__, vector.Reduction.SPEC.name)
print("brogue.dialects.vector.transfers" in sys.modules)
print(vector.DIALECT.op_names[0] in ("vector.contract", "vector.fma"))
"""
    assert fresh(program) == "Contract vector.reduction False False".split()


def test_the_compiled_command_does_without_slow_standard_modules(tmp_path):
    path = tmp_path / "small.mlir"
    path.write_text("""
func.func @f(%m: memref<?xf32>, %i: index, %x: f32) {
  scf.for %j = %i to %i step %i {
    %y = arith.addf %x, %x : f32
    memref.store %y, %m[%j] : memref<?xf32>
  }
  return
}""")
    program = f"""
import sys
before = set(sys.modules)
from brogue.cli import main
assert main.main(["opt", {str(path)!r}, "-o", {str(path)!r}]) == 0
print("uncompiled" in main.version(), *{{"typing", "re", "functools", "contextlib"}} & (set(sys.modules) - before))
"""
    is_uncompiled, *slow = fresh(program)
    assert is_uncompiled == "True" or not slow


def test_only_the_modules_of_ops_in_use_are_imported():
    program = """
import sys, brogue
brogue.parse("func.func @f(%m: memref<i8>) { %0 = memref.load %m[] : memref<i8> return }")
print("brogue.dialects.memref.access" in sys.modules, "brogue.dialects.memref.views" in sys.modules)
print("brogue.bytecode.reader" in sys.modules)
from brogue.dialects.memref.views import Cast
from brogue.dialects import memref
print(Cast.SPEC.dialect is memref.DIALECT, "DmaWait" in dir(memref), hasattr(memref, "Operand"))
print(memref.Cast is Cast is memref.DIALECT.op("memref.cast"), "memref.dma_wait" in memref.DIALECT.op_names)
"""
    assert fresh(program) == "True False False True True False True True".split()


@pytest.mark.parametrize("name", ["arith", "memref", "scf", "tensor", "vector"])
def test_a_dialect_has_every_op_of_its_package(name):
    package = import_module(f"brogue.dialects.{name}")
    files = Path(package.__file__).parent.glob("[!_]*.py")
    members = [each for file in files for each in vars(import_module(f"{package.__name__}.{file.stem}")).values()]
    ops = {each for each in members if isinstance(each, type) and issubclass(each, brogue.Operation)}
    own = {each for each in ops if "SPEC" in vars(each) and each.SPEC.dialect_name == name}
    assert own == set(map(package.DIALECT.op, package.DIALECT.op_names))
    assert all(getattr(package, each.__name__) is each for each in own)


def test_users_can_derive_their_own_errors():
    class Mine(brogue.Error):
        pass

    with pytest.raises(brogue.Error, match="error: mine"):
        raise Mine("mine")


def test_the_llvm_dialect_defines_its_ops_on_first_use():
    program = """
import sys, brogue
print(brogue.parse_type("!llvm.ptr<3>"), "brogue.dialects.llvm.calls" in sys.modules)
print(brogue.Context().require_op("llvm.intr.fabs").dialect.name, "brogue.dialects.llvm.inlining" in sys.modules)
"""
    assert fresh(program) == "!llvm.ptr<3> False llvm False".split()


def test_translate_loads_a_file_once_for_all_parts(tmp_path):
    loaded, split = tmp_path / "loaded.py", tmp_path / "split.mlir"
    loaded.write_text("print('loaded')")
    split.write_text("llvm.func @f()\n// -----\nllvm.func @g()\n")
    arguments = ["translate", "--mlir-to-llvmir", "--split-input-file", f"--load={loaded}", str(split)]
    words = fresh(f"from brogue.cli.main import main; main({arguments!r})")
    assert [word for word in words if word in ("loaded", "@f()", "@g()")] == ["loaded", "@f()", "@g()"]
