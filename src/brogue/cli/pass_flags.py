"""The flags of `brogue opt` that choose and watch passes. Nothing here imports the pass manager until it is needed."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from brogue.cli.flags import CommandLine, Flag
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.text.printing.options import PrintOptions

FLAGS = [
    Flag("pass-pipeline", "run passes given as 'builtin.module(func.func(cse),inline)'", "PIPELINE"),
    Flag("verify-each", "verify the IR after each pass; on unless =false"),
    Flag("mlir-print-ir-before", "print the IR before these passes", "PASS,..."),
    Flag("mlir-print-ir-after", "print the IR after these passes", "PASS,..."),
    Flag("mlir-print-ir-before-all", "print the IR before each pass"),
    Flag("mlir-print-ir-after-all", "print the IR after each pass"),
    Flag("mlir-print-ir-after-change", "print it after a pass only if it changed"),
    Flag("mlir-print-ir-after-failure", "print it after a pass only if the pass failed"),
    Flag("mlir-print-ir-module-scope", "print the top-level op, whatever the pass ran on"),
    Flag("mlir-timing", "report the time that each pass took"),
    Flag("trace-rules", "report each rule and fold that applies, and where"),
]


def pass_help(context: Context) -> str:
    """The "Passes:" section of `--help`."""
    return str(import_module("brogue.cli.pipeline").pass_help(context))


def pipeline_from(line: CommandLine, context: Context, print_options: PrintOptions) -> Callable[[Operation], None]:
    """What to run on each top-level op."""
    if not line.others and line.value("pass-pipeline") is None and not line.is_on("mlir-timing"):
        return lambda op: None
    run: Callable[[Operation], None] = import_module("brogue.cli.pipeline").runner(line, context, print_options)
    return run
