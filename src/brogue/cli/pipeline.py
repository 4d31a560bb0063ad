"""Builds the pipeline that a command line asks for."""

from __future__ import annotations

import sys
from collections.abc import Callable

from brogue.cli.flags import CommandLine, help_line
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.ir.locations import Location
from brogue.passes.instruments import EVERY_PASS, Dumps, Instrument, Timing
from brogue.passes.manager import Pipeline, anchored_pipeline
from brogue.passes.registry import find_pass, is_pass, pass_names
from brogue.rewrite.tracing import traced
from brogue.support.diagnostics import Error
from brogue.support.output import encode
from brogue.text.printing.options import PrintOptions


def pass_help(context: Context) -> str:
    lines = ["Passes:"]
    for name in pass_names(context):
        chosen = find_pass(name, context)
        lines.append(help_line(f"--{chosen.name}", chosen.summary))
        lines += [f"      {option.usage()}" for option in chosen.options]
    return "\n".join(lines)


def _write(text: str) -> None:
    sys.stderr.flush()
    sys.stderr.buffer.write(encode(text))
    sys.stderr.buffer.flush()


def _trace(rule: str, op_name: str, location: Location) -> None:
    _write(f"{location.position() or '<unknown>'}: {rule} on '{op_name}'\n")


def pipeline_of(line: CommandLine, context: Context) -> Pipeline:
    pipeline = Pipeline(context=context)
    for name, options in line.others:
        if not is_pass(name, context):
            raise line.unknown(name, lambda: pass_names(context))
        pipeline.add(name, options)
    text = line.value("pass-pipeline")
    if text is not None and line.others:
        raise Error("'--pass-pipeline' option can't be used with individual pass options")
    return pipeline if text is None else anchored_pipeline(text, context)


def _dumped(line: CommandLine, context: Context, when: str) -> list[str]:
    names = [name for value in line.values(f"mlir-print-ir-{when}") for name in value.split(",")]
    for name in names:
        find_pass(name, context)
    return [EVERY_PASS] if line.is_on(f"mlir-print-ir-{when}-all") else names


def runner(line: CommandLine, context: Context, print_options: PrintOptions) -> Callable[[Operation], None]:
    pipeline = pipeline_of(line, context)
    only_changes = line.is_on("mlir-print-ir-after-change")
    after = _dumped(line, context, "after")
    if only_changes and not after:
        after = [EVERY_PASS]
    dumps = Dumps(
        _write,
        print_options,
        before=_dumped(line, context, "before"),
        after=after,
        only_changes=only_changes,
        only_failures=line.is_on("mlir-print-ir-after-failure"),
        module_scope=line.is_on("mlir-print-ir-module-scope"),
    )

    def run(op: Operation) -> None:
        timings = [Timing()] if line.is_on("mlir-timing") else []
        instruments: list[Instrument] = [dumps, *timings]
        with traced(_trace if line.is_on("trace-rules") else None):
            pipeline.run(op, context, verify_each=line.is_on("verify-each", True), instruments=instruments)
        for timing in timings:
            _write(timing.report())

    return run
