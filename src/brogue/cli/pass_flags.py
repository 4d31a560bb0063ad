"""The flags that choose passes."""

from __future__ import annotations

from collections.abc import Callable

from brogue.analysis.verifier import verify
from brogue.cli.flags import CommandLine, Flag
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.passes.registry import find_pass
from brogue.text.options import PrintOptions

FLAGS: list[Flag] = []


def pass_help() -> str:
    return "Passes:"


def pipeline_from(line: CommandLine, context: Context, options: PrintOptions) -> Callable[[Operation], None]:
    def run(op: Operation) -> None:
        for name, _ in line.others:
            find_pass(name).function(op)
            verify(op, context)

    return run
