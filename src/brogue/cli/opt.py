"""`brogue opt`: read, verify, transform and print MLIR."""

from __future__ import annotations

from brogue.analysis.verifier import verify
from brogue.bytecode.encoding import LATEST_VERSION
from brogue.cli import inputs, pass_flags
from brogue.cli.flags import CommandLine, Flag
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.support.diagnostics import Error
from brogue.support.source import Source
from brogue.text.parser import Parser, top_level_op
from brogue.text.printer import print_in_chunks, print_op
from brogue.text.printing.options import PrintOptions

FLAGS = {
    "Input and output": [
        *inputs.FILE_FLAGS,
        Flag("emit-bytecode", "write bytecode, not text"),
        Flag("emit-bytecode-version", f"of this version, from 0 to {LATEST_VERSION}", "N"),
        Flag("elide-resource-data-from-bytecode", "name the resources, but leave out their data"),
    ],
    "Dialects": [*inputs.DIALECT_FLAGS, Flag("show-dialects", "list the known dialects, and stop")],
    "Printing": [*inputs.PRINT_FLAGS, Flag("keep-names", "print the names that values and blocks had in the input")],
    "Checking": [*inputs.DIAGNOSTIC_FLAGS, Flag("verify-roundtrip", "check that the IR reads back as it was written")],
    "Running passes": pass_flags.FLAGS,
}


def _through_text(op: Operation, context: Context) -> Operation:
    text = print_op(op, PrintOptions(generic=True, debug_info=True))
    module = Parser(context, Source("<round trip>", text)).parse_file()
    verify(module, context)
    return top_level_op(module, False)


def _through_bytecode(op: Operation, context: Context) -> Operation:
    from brogue.bytecode.reader import read_bytecode
    from brogue.bytecode.writer import write_bytecode

    module = read_bytecode(write_bytecode(op), context, "<round trip>")
    verify(module, context)
    return top_level_op(module, False)


_ROUND_TRIPS = {"textual": _through_text, "bytecode": _through_bytecode}


def _verify_round_trips(op: Operation, context: Context) -> None:
    exact = PrintOptions(generic=True, debug_info=True)
    for form, through in _ROUND_TRIPS.items():
        try:
            copy = through(op, context)
        except Error as error:
            raise op.error(f"failed to parse {form} content back, cannot verify round-trip", named=False).followed_by(
                error
            ) from None
        before, after = (print_op(each, exact).split("\n") for each in (op, copy))
        if before != after:
            old, new = next(pair for pair in zip([*before, ""], [*after, ""], strict=False) if pair[0] != pair[1])
            failure = op.error(f"{form} roundTrip testing roundtripped module differs from reference", named=False)
            raise failure.note(f"before: {old.strip()}").note(f"after: {new.strip()}")


def main(arguments: list[str]) -> int:
    line = CommandLine(FLAGS, arguments)
    context = inputs.context_from(line)
    if line.is_on("help") or line.is_on("h"):
        print(f"{line.help('usage: brogue opt [FLAGS] [PASSES] [FILE]')}\n\n{pass_flags.pass_help(context)}")
        return 0
    if line.is_on("show-dialects"):
        print(f"Available Dialects: {','.join(context.dialect_names)}")
        return 0
    if line.value("emit-bytecode-version") is not None and not line.is_on("emit-bytecode"):
        raise Error("bytecode version while not emitting bytecode; add '--emit-bytecode'")
    version = line.integer("emit-bytecode-version", LATEST_VERSION)
    options = inputs.print_options_from(line)
    run_passes = pass_flags.pipeline_from(line, context, options)

    def convert(part: inputs.Input) -> inputs.Output:
        op = part.read_mlir(line, context, options.names)
        if line.is_on("verify-roundtrip"):
            _verify_round_trips(op, context)
        run_passes(op)
        if line.is_on("emit-bytecode"):
            from brogue.bytecode.writer import write_bytecode

            return [write_bytecode(op, version, line.is_on("elide-resource-data-from-bytecode"))]
        if not (options.debug_info or options.name_locations_as_prefix):
            part.release()
        return [*print_in_chunks(op, options), "\n"]

    return inputs.process(line, convert)
