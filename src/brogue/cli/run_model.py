"""`brogue run` for a Paddle model, whose inputs and outputs are .npy files."""

from __future__ import annotations

import io
import sys
from typing import Any

from brogue.cli import inputs
from brogue.cli.flags import CommandLine, Flag
from brogue.support.diagnostics import Error
from brogue.support.extras import import_extra
from brogue.support.output import write_output
from brogue.support.source import STDIN_NAME, read_bytes

FLAGS = [
    Flag("input", "a .npy file for each input of the model, in order", "FILE"),
    Flag("output", "a .npy file for each output (without any, they are printed)", "FILE"),
    Flag("threads", "how many threads share the work (1)", "N"),
    Flag("fuse", "apply `--pd-fuse` first (on; `=false` turns it off)"),
    Flag("progress", "report on a long compile (on; `=false` turns it off)"),
]
_EXPORTED = (".json", ".pdmodel")


def is_wanted(line: CommandLine) -> bool:
    return line.input_file().lower().endswith(_EXPORTED) or any(map(line.values, ("input", "output", "fuse")))


def _read_array(numpy: Any, path: str) -> Any:
    try:
        return numpy.lib.format.open_memmap(path, "r")  # it neither unpickles, nor trusts the header's size
    except OSError as fault:
        raise Error(f"cannot open input file '{path}': {fault.strerror}") from None
    except Exception as fault:  # the header is parsed as Python text, so the kinds are many
        raise Error(f"cannot read '{path}' as a .npy file: {fault}") from None


def run(line: CommandLine) -> int:
    numpy = import_extra("numpy", "paddle", "running a model needs")
    load = import_extra("brogue.frontends.paddle", "paddle", "running a model needs").load
    path, targets = line.input_file(), line.values("output")
    arrays = [_read_array(numpy, each) for each in line.values("input")]
    source: Any = path
    if not path.lower().endswith(_EXPORTED):
        text = inputs.Input(STDIN_NAME if path == "-" else path, read_bytes(path))
        source = text.read_mlir(line, inputs.context_from(line))
    options = {"fuse": line.is_on("fuse", True), "progress": line.is_on("progress", True)}
    model = load(source, threads=line.integer("threads", 1), **options)
    for flag, given, names in (("input", arrays, model.input_names), ("output", targets, model.output_names)):
        if len(given) != len(names) and (given or flag == "input"):
            raise Error(f"the model needs one '--{flag}' for each of {list(names)}, but got {len(given)}")
    results = model(*arrays)
    for at, result in enumerate(results if isinstance(results, tuple) else [results]):
        if targets:
            numpy.save(file := io.BytesIO(), result)
            write_output(targets[at], file.getvalue())
        else:
            with numpy.printoptions(threshold=sys.maxsize, floatmode="unique"):  # no element or digit is left out
                print(result)
    return 0
