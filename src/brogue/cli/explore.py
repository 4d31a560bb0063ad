"""`brogue explore`: run passes, and write a web page that shows what each did to the IR."""

from __future__ import annotations

import os

from brogue.cli import inputs, pass_flags
from brogue.cli.flags import CommandLine, Flag
from brogue.cli.pipeline import pass_help, pipeline_of
from brogue.support.diagnostics import Error
from brogue.support.output import write_output
from brogue.support.source import STDIN_NAME, read_bytes
from brogue.text.printing.options import GivenNames
from brogue.tools.explorer.page import page_of
from brogue.tools.explorer.recording import Recording

FLAGS = {
    "Exploring": [
        Flag("o", "write the page here, not to standard output", "FILE"),
        *[each for each in pass_flags.FLAGS if each.name == "pass-pipeline"],
        *[each for each in inputs.FILE_FLAGS if each.name == "no-implicit-module"],
        Flag("help"),
        Flag("h"),
    ],
    "Dialects": inputs.DIALECT_FLAGS,
    "Printing": inputs.PRINT_FLAGS,
}


def main(arguments: list[str]) -> int:
    line = CommandLine(FLAGS, arguments)
    context = inputs.context_from(line)
    if line.is_on("help") or line.is_on("h"):
        print(f"{line.help('usage: brogue explore FILE [PASSES] [-o REPORT.html] [FLAGS]')}\n\n{pass_help(context)}")
        return 0
    pipeline, path = pipeline_of(line, context), line.input_file()
    source = inputs.Input(STDIN_NAME if path == "-" else path, read_bytes(path))
    target = line.value("o") or "-"
    if "-" not in (path, target) and os.path.isfile(target) and os.path.samefile(path, target):
        raise Error(f"the page would replace the input '{path}'; give '-o' another file")
    names: GivenNames = {}
    module = source.read_mlir(line, context, names)
    inputs.report_partly_verified([source])
    recording = Recording(module, inputs.print_options_from(line).replace(names=names))
    recording.run(pipeline, context)
    write_output(target, page_of(recording, source.name))
    if recording.error is not None:
        raise recording.error
    return 0
