"""What the subcommands that read MLIR share: dialects, split input, diagnostics and output."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from brogue.analysis.verifier import verify
from brogue.bytecode.encoding import is_bytecode
from brogue.cli.flags import CommandLine, Flag
from brogue.cli.terminal import report
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.loading import load, load_project, note_partly_verified, partly_verified_warning
from brogue.support.diagnostics import Diagnostic, Error, diagnostics_to
from brogue.support.output import write_output
from brogue.support.source import STDIN_NAME, Source, decode, read_bytes
from brogue.text.parser import Parser, top_level_op
from brogue.text.printing.options import GivenNames, PrintOptions

MARKER = "// -----"

Output = Sequence[str | bytes]
"""What is written for one input, in parts."""

FILE_FLAGS = [
    Flag("o", "write here, not to standard output", "FILE"),
    Flag("split-input-file", f"treat each part between `{MARKER}` lines on its own", "[MARKER]"),
    Flag("output-split-marker", "join the parts' outputs with this", "MARKER"),
    Flag("no-implicit-module", "do not wrap the input in a module"),
]
DIALECT_FLAGS = [
    Flag("load", "load a dialect, hooks or passes from a .td or .py file; repeatable", "FILE"),
    Flag("I", "look for included .td files here; repeatable", "FOLDER"),
    Flag("D", "define a macro for the .td files; repeatable", "NAME"),
    Flag("project", "load dialects on first use from this checkout; repeatable, and the earlier wins", "FOLDER"),
    Flag("upstream", "the same as `--project`, for LLVM's include folder", "FOLDER"),
    Flag("strict", "fail if an op could be only partly verified"),
    Flag("allow-unregistered-dialect", "accept ops, types and attributes of unknown dialects"),
]
PRINT_FLAGS = [
    Flag("mlir-print-op-generic", "print the generic form"),
    Flag("mlir-print-local-scope", "print without aliases"),
    Flag("mlir-print-debuginfo", "print locations"),
    Flag("mlir-pretty-debuginfo", "print them for people, not for parsers"),
    Flag("mlir-use-nameloc-as-prefix", "name values after their named locations"),
    Flag("mlir-elide-elementsattrs-if-larger", "leave out constants with more elements", "N"),
    Flag("mlir-elide-resource-strings-if-larger", "leave out longer resources", "N"),
    Flag(
        "mlir-print-elementsattrs-with-hex-if-larger", "print constants with more elements in hex (100; -1: none)", "N"
    ),
]
OPTIMIZATION_FLAGS = [Flag(f"O{level}", f"optimise machine code at level {level}") for level in range(4)]
DIAGNOSTIC_FLAGS = [
    Flag("verify-diagnostics", "compare diagnostics with the `expected-*` comments", "[only-expected]"),
    Flag("mlir-print-op-on-diagnostic", "show the op that a message is about (on; `=false` turns it off)"),
    Flag("mlir-disable-threading"),
    Flag("help"),
    Flag("h"),
]


def context_from(line: CommandLine) -> Context:
    context = Context(allow_unregistered=line.is_on("allow-unregistered-dialect"))
    add_projects(line, context)
    with diagnostics_to(_refuse if line.is_on("strict") else lambda diagnostic: report([diagnostic])):
        for path in line.values("load"):
            load(path, context, include_dirs=line.values("I"), defines=line.values("D"))
    return context


def add_projects(line: CommandLine, context: Context) -> None:
    for folder in [*line.values("project"), *line.values("upstream")]:
        load_project(folder, context, defines=line.values("D"))


def _refuse(warning: Diagnostic) -> None:
    raise Error(warning.message, warning.position)


def optimization_level(line: CommandLine, default: int) -> int:
    return max((level for level in range(4) if line.is_on(f"O{level}")), default=default)


def report_partly_verified(parts: list[Input]) -> None:
    names = list(dict.fromkeys(name for part in parts for name in part.partly_verified))
    if names:
        report([Diagnostic("warning", partly_verified_warning(names, "--strict"))])


def print_options_from(line: CommandLine) -> PrintOptions:
    return PrintOptions(
        generic=line.is_on("mlir-print-op-generic"),
        local_scope=line.is_on("mlir-print-local-scope"),
        debug_info=line.is_on("mlir-print-debuginfo"),
        pretty_debug_info=line.is_on("mlir-pretty-debuginfo"),
        name_locations_as_prefix=line.is_on("mlir-use-nameloc-as-prefix"),
        elide_elements_above=line.integer("mlir-elide-elementsattrs-if-larger", -1),
        elide_resources_above=line.integer("mlir-elide-resource-strings-if-larger", -1),
        hex_above=line.integer("mlir-print-elementsattrs-with-hex-if-larger", 100),
        names={} if line.is_on("keep-names") else None,
    )


class Input:
    """The input file, or one part of it."""

    def __init__(self, name: str, data: bytes, source: Source | None = None, begin: int = 0, end: int = -1) -> None:
        self.name = name
        self.data = data  # of the whole file
        self.begin = begin
        self.end = end
        self.partly_verified: list[str] = []  # the names of such ops, once this part has been read
        self._source = source

    @property
    def source(self) -> Source:
        if self._source is None:
            self._source = decode(self.name, b"" if is_bytecode(self.data) else self.data)
        return self._source

    def release(self) -> None:
        """Free the text of a file that was read whole, to make room for the output."""
        if self.end < 0 and not self.data and os.path.isfile(self.name):
            self.source.release(self.name)

    def read_mlir(self, line: CommandLine, context: Context, names: GivenNames | None = None) -> Operation:
        """The verified top-level op. `names` is given those of its values and blocks."""
        if is_bytecode(self.data):
            from brogue.bytecode.reader import read_bytecode

            module = read_bytecode(self.data, context, self.name)
        else:
            source, self.data = self.source, b""
            try:
                module = Parser(context, source, self.begin, self.end).parse_file(names)
            except Error as error:
                if line.value("verify-diagnostics") is not None:  # tests expect only the first, as MLIR gives it
                    raise
                from brogue.text.recovery import with_later_errors

                raise with_later_errors(error, context, source, self.begin, self.end) from None
        verify(module, context)
        self.partly_verified = note_partly_verified(module, context, line.is_on("strict"))
        return top_level_op(module, not line.is_on("no-implicit-module"))

    def split(self, marker: str) -> list[Input]:
        text = self.source.text
        stem = marker[:-2] if len(marker) > 2 else marker
        parts = []
        begin = at = 0
        while (at := text.find(stem, at)) >= 0:
            after = at + len(marker)
            if text.startswith(marker, at) and text[after : after + 1] not in ("", "0"):
                parts.append(Input(self.name, self.data, self.source, begin, at))
                begin = at = after
            else:
                at += len(stem)
                report([Diagnostic("warning", "near miss with file split marker", self.source.position(at))])
        return [*parts, Input(self.name, self.data, self.source, begin, len(text))]


def _separator(marker: str | None) -> str:
    """What stands between the outputs of two parts."""
    if marker is None:
        marker = MARKER
    return f"{marker}\n" if marker else ""


def _as_error(fault: Exception) -> Error | None:
    """None if the fault is brogue's own."""
    if isinstance(fault, Error):
        return fault
    from brogue.loading.python_files import user_error

    return user_error(fault)


def process(line: CommandLine, convert: Callable[[Input], Output]) -> int:
    """Convert each part of the input and write the results; returns the exit status. A failure leaves `-o` alone."""
    path = line.input_file()
    whole = Input(STDIN_NAME if path == "-" else path, read_bytes(path))
    marker, level = line.value("split-input-file"), line.value("verify-diagnostics")
    if level not in (None, "", "all", "only-expected"):
        raise Error(f"'--verify-diagnostics' takes 'all' or 'only-expected', not '{level}'")
    expectations = None
    if level is not None:
        from brogue.tools.expectations import Expectations

        expectations = Expectations(whole.source, level == "only-expected")
    show_op = line.is_on("mlir-print-op-on-diagnostic", True)

    def handle(diagnostic: Diagnostic) -> None:
        if expectations is not None and not diagnostic.is_hint:
            expectations.take(diagnostic)
        else:
            report([diagnostic], show_op, whole.source)

    outputs: list[str | bytes] = []
    failed = False
    with diagnostics_to(handle):
        parts = [whole] if marker is None else whole.split(marker or MARKER)
        for part in parts:
            if part is not parts[0]:
                outputs.append(_separator(line.value("output-split-marker")))
            try:
                outputs += convert(part)
            except Exception as fault:
                error = _as_error(fault)
                if error is None:
                    raise
                failed = True
                for diagnostic in error.diagnostics:
                    handle(diagnostic)
    report_partly_verified(parts)
    if expectations is not None:
        faults = expectations.faults()
        report(faults)
        failed = bool(faults)
    target = line.value("o") or "-"
    if not failed or target == "-":
        write_output(target, *outputs)
    return int(failed)
