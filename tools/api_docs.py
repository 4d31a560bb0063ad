"""Writes docs/reference/api.md from the `__all__` of each public module: `python tools/api_docs.py`."""

import textwrap
from importlib import import_module
from pathlib import Path

from brogue.ir.context import BUILT_IN

INTRODUCTION = """\
# Python API

This page lists brogue's public modules and names. Their signatures and details are in the docstrings, and the package
is typed. Every other module is private, and so is any name with a leading underscore. `brogue.dialects.spirv` also has
[a class for each of its ops](../guides/spirv-dialect.md), beyond those listed.

**A program that follows a release's docs keeps working in later releases.** That covers the names here, and the
methods, fields and command-line flags that the manual shows. A release breaks such a program only where users gain from
the change, and [the changelog](../../CHANGELOG.md) then gives the upgrade step. Anything that the docs do not show may
change freely.

Earlier examples imported from `brogue.ir.core`, `brogue.ir.types` and `brogue.ir.arrays`, so those imports keep working
too. In new code, take the same names from `brogue`, `brogue.types` and `brogue.arrays`.

`python tools/api_docs.py` writes this page.
"""

# Each public module, with the page that explains it.
MODULES = {
    "brogue": "../guides/ir.md",
    "brogue.types": "../guides/ir.md",
    "brogue.attributes": "../guides/ir.md",
    "brogue.arrays": "../guides/bytecode.md",
    "brogue.declare": "../guides/defining.md",
    "brogue.interfaces": "../guides/defining.md",
    "brogue.interfaces.bufferizable": "../guides/bufferization.md",
    "brogue.ods": "../guides/loading.md",
    "brogue.rewrite": "../guides/rewriting.md",
    "brogue.passes": "../guides/rewriting.md",
    "brogue.dataflow": "../guides/analysis.md",
    "brogue.analysis.integer_sets": "../guides/affine.md",
    **dict.fromkeys(
        [f"brogue.dialects.affine.{name}" for name in ("composing", "dependences", "bands", "unrolling")],
        "../guides/affine.md",
    ),
    "brogue.schedule": "../guides/schedules.md",
    "brogue.conversions.to_llvm": "../guides/lowering.md",
    "brogue.targets.cpu": "../guides/compiling.md",
    "brogue.targets.llvm_ir": "../guides/llvm-ir.md",
    "brogue.frontends.llvm_ir": "../guides/llvm-ir.md",
    "brogue.frontends.paddle": "../guides/paddle.md",
    "brogue.frontends.gcc": "../guides/gcc.md",
    "brogue.targets.spirv": "../guides/spirv.md",
    "brogue.targets.opencl": "../guides/opencl.md",
    "brogue.targets.vulkan": "../guides/spirv.md",
    **{f"brogue.dialects.{name.lower()}": f"dialects/{name}.md" for name in BUILT_IN},
}


def section(name: str, page: str) -> str:
    module = import_module(name)
    names = textwrap.fill(", ".join(f"`{each}`" for each in module.__all__), 120)
    return f"\n## `{name}`\n\nSee [{Path(page).name}]({page}).\n\n{names}\n"


def page() -> str:
    return INTRODUCTION + "".join(section(name, explained) for name, explained in MODULES.items())


if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs" / "reference" / "api.md").write_text(page(), encoding="utf-8")
