"""`brogue opt`: read, verify, transform and print MLIR."""

from __future__ import annotations

from brogue.analysis.verifier import verify
from brogue.cli.flags import CommandLine, Flag
from brogue.cli.terminal import report
from brogue.ir.context import Context
from brogue.passes.registry import find_pass
from brogue.support.diagnostics import Error
from brogue.support.output import encode, write_output
from brogue.support.source import Source, read_source
from brogue.text.options import PrintOptions
from brogue.text.parser import Parser, top_level_op
from brogue.text.printer import print_op

MARKER = "// -----"
FLAGS = {
    "Input and output": [
        Flag("o", "write here, not to standard output", "FILE"),
        Flag("split-input-file", f"treat each part between `{MARKER}` lines on its own", "[MARKER]"),
        Flag("no-implicit-module", "do not wrap the input in a module"),
    ],
    "Dialects": [
        Flag("load", "load a dialect from a .td or .py file; repeatable", "FILE"),
        Flag("I", "look for included .td files here; repeatable", "FOLDER"),
        Flag("allow-unregistered-dialect", "accept ops, types and attributes of unknown dialects"),
    ],
    "Printing": [
        Flag("mlir-print-op-generic", "print the generic form"),
        Flag("mlir-print-local-scope", "print without aliases"),
        Flag("mlir-print-debuginfo", "print locations"),
        Flag("mlir-disable-threading"),
        Flag("help"),
        Flag("h"),
    ],
}


def _parts(text: str, marker: str) -> list[tuple[int, int]]:
    parts = []
    begin = 0
    while (end := text.find(marker, begin)) >= 0:
        parts.append((begin, end))
        begin = end + len(marker)
    return [*parts, (begin, len(text))]


def _process(line: CommandLine, context: Context, source: Source, begin: int, end: int) -> str:
    parser = Parser(context, source, begin, end)
    module = parser.parse_file()
    verify(module, context)
    options = PrintOptions(
        generic=line.is_on("mlir-print-op-generic"),
        local_scope=line.is_on("mlir-print-local-scope"),
        debug_info=line.is_on("mlir-print-debuginfo"),
    )
    top = top_level_op(module, not line.is_on("no-implicit-module"))
    for name, _ in line.others:
        find_pass(name).function(top)
        verify(top, context)
    return print_op(top, options) + "\n"


def main(arguments: list[str]) -> int:
    line = CommandLine(FLAGS, arguments)
    if line.is_on("help") or line.is_on("h"):
        print(line.help("usage: brogue opt [FLAGS] [FILE]"))
        return 0
    context = Context(allow_unregistered=line.is_on("allow-unregistered-dialect"))
    source = read_source(line.input_file())
    marker = line.value("split-input-file")
    outputs, status = [], 0
    for begin, end in [(0, len(source.text))] if marker is None else _parts(source.text, marker or MARKER):
        try:
            outputs.append(_process(line, context, source, begin, end))
        except Error as error:
            report(error.diagnostics)
            outputs.append("")
            status = 1
    path = line.value("o") or "-"
    if status == 0 or path == "-":
        write_output(path, encode(f"{MARKER}\n".join(outputs)))
    return status
