"""Dialects and hooks that an installed package offers through entry points."""

import os
import subprocess
import sys

import pytest

TD = """
include "mlir/IR/OpBase.td"
def W : Dialect { let name = "NAME"; }
def NopOp : Op<W, "nop"> { let hasCustomAssemblyFormat = 1; let hasVerifier = 1; }
"""
FILES = {
    "kit-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: kit\nVersion: 1.0\n",
    "kit-1.0.dist-info/entry_points.txt": """
        [brogue.dialects]
        plain = kit.plain
        wire = kit.wire:DIALECT
        broken = kit.broken
        empty = kit

        [brogue.hooks]
        wire = kit.hooks
        mine = kit.hooks
    """,
    "kit/__init__.py": "",
    "kit/broken.py": "1 / 0",
    "kit/plain.py": """
        from brogue.declare import Dialect, Op
        class Nop(Op, name="plain.nop", syntax="attr-dict"): ...
        DIALECT = Dialect("plain", [Nop])
    """,
    "kit/wire.td": TD.replace("NAME", "wire"),
    "kit/wire.py": """
        import pathlib, brogue
        (DIALECT,) = brogue.load(pathlib.Path(__file__).with_name("wire.td"), brogue.Context())
    """,
    "kit/hooks.py": """
        from brogue.ods import Hooks, assembly_format
        hooks = Hooks()
        hooks.op("*.nop")(assembly_format("`now` attr-dict"))
    """,
}


@pytest.fixture
def run(bench):
    for name, text in FILES.items():
        bench.write(f"site/{name}", text)
    path = os.pathsep.join(filter(None, [str(bench.folder / "site"), os.environ.get("PYTHONPATH")]))

    def run(*command, text=""):
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": path}
        )
        return done.stdout + done.stderr

    return run


def test_a_package_offers_dialects_and_hooks(bench, run):
    mine = bench.write("mine.td", TD.replace("NAME", "mine"))
    output = run("brogue", "opt", "--load", mine, text="plain.nop\nwire.nop now\nmine.nop now")
    assert "  plain.nop\n  wire.nop now\n  mine.nop now\n" in output
    assert "only partly verified: 'wire.nop', 'mine.nop'" in output


def test_a_faulty_package_is_an_error_only_for_its_own_dialect(run):
    output = run("brogue", "opt", "--split-input-file", text="broken.op\n// -----\nempty.op\n// -----\nplain.nop")
    assert "cannot load the entry point 'broken = kit.broken' of 'brogue.dialects': ZeroDivisionError" in output
    assert "the entry point 'empty = kit' of 'brogue.dialects' has no Dialect object" in output
    assert "  plain.nop\n" in output and "Traceback" not in output


def test_nothing_is_looked_for_until_a_dialect_is_unknown(run):
    program = """
import sys, brogue
def loaded():
    return [name for name in ("importlib.metadata", "kit.plain", "kit.wire", "brogue.ods") if name in sys.modules]
brogue.parse("func.func private @f()")
print(loaded())
brogue.parse("plain.nop")
print(loaded())
"""
    assert run(sys.executable, "-c", program) == "[]\n['importlib.metadata', 'kit.plain']\n"


def test_an_unknown_dialect_is_cheap_where_no_package_offers_any():
    program = "import sys, brogue; brogue.Context().dialect('x'); assert 'importlib.metadata' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
