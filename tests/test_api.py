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


def test_users_can_derive_their_own_errors():
    class Mine(brogue.Error):
        pass

    with pytest.raises(brogue.Error, match="error: mine"):
        raise Mine("mine")
