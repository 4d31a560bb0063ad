"""`brogue run`: compile a module, call one function, and print what `mlir-runner` prints."""

from __future__ import annotations

import ctypes
import math
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from brogue.cli import inputs, run_model
from brogue.cli.flags import CommandLine, Flag
from brogue.cli.inputs import Input
from brogue.conversions.jit_pipeline import JIT_PIPELINE
from brogue.ir.core import Operation
from brogue.ir.types import TensorType
from brogue.passes.manager import anchored_pipeline
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.targets.cpu.compiler import compile_entries
from brogue.targets.cpu.executable import Executable, flush_c_output
from brogue.targets.cpu.machine import require
from brogue.targets.cpu.stages import defined_functions

_RESULTS = ("f32", "f64", "i32", "i64", "void")

FLAGS = {
    "Running": [
        Flag("e", "the function to call (main)", "NAME"),
        Flag("entry-point-result", f"what it returns: {', '.join(_RESULTS)} (what its type says)", "TYPE"),
        Flag("shared-libs", "look for undefined symbols here; repeatable, or with commas", "FILES"),
        *inputs.OPTIMIZATION_FLAGS,
        Flag("check", "test bounds, shapes and divisors as the program runs, and fail at the op"),
        Flag("pass-pipeline", "lower with these passes, such as 'builtin.module(inline,jit-pipeline)'", "PIPELINE"),
        Flag("dump-pass-pipeline", "print the passes that lower the module, on standard error"),
    ],
    "Running a Paddle model (.json, .pdmodel, or MLIR of the pd dialect)": run_model.FLAGS,
    "Input and output": [flag for flag in inputs.FILE_FLAGS if flag.name == "split-input-file"],
    "Dialects": inputs.DIALECT_FLAGS,
    "Diagnostics": inputs.DIAGNOSTIC_FLAGS,
}


def _check_entry(module: Operation, name: str, result: str | None) -> None:
    functions = defined_functions(module)
    if name not in functions:
        raise Error(f"entry point not found: no function '{name}' has a body{suggestion(name, functions)}")
    function = functions[name]
    if function.input_types:
        raise function.error("cannot be an entry point: it takes arguments")
    if result is None and any(isinstance(type, TensorType) for type in function.output_types):
        return
    returned = ", ".join(str(type) for type in function.output_types).replace("index", "i64") or "void"
    if returned not in ([result] if result else _RESULTS):
        wanted = (
            f"'--entry-point-result' says '{result}'"
            if result
            else f"a tensor or one of {', '.join(_RESULTS)} is needed"
        )
        raise function.error(f"cannot be the entry point: it returns '{returned}', but {wanted}")


def _format(value: object) -> str:
    if isinstance(value, tuple):
        return "".join(map(_format, value))
    if getattr(value, "shape", None) is not None:
        options = {"threshold": sys.maxsize, "max_line_width": sys.maxsize, "floatmode": "unique", "separator": ", "}
        return f"{require('numpy').array2string(value, **options)}\n"
    if not isinstance(value, float):
        return "" if value is None else f"{value}\n"
    return f"{value:e}\n".replace("inf", "INF") if not math.isnan(value) else "nan\n"


@contextmanager
def _as_c_program() -> Iterator[None]:
    """Compiled code ignores what `printf` returns. So a closed pipe ends it, and other failures are told after."""
    library = ctypes.CDLL(None)
    before = signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        yield
        flush_c_output()
    finally:
        signal.signal(signal.SIGPIPE, before)
    for name, title in (("stdout", "output"), ("stderr", "error")):
        if sys.platform == "linux" and library.ferror(ctypes.c_void_p.in_dll(library, name)):
            raise Error(f"cannot write all that the program printed to standard {title}")


def _run(part: Input, line: CommandLine) -> bytes:
    context, passes = inputs.context_from(line), line.value("pass-pipeline")
    if line.is_on("dump-pass-pipeline"):
        print(passes or f"builtin.module({JIT_PIPELINE})", file=sys.stderr)
    pipeline = JIT_PIPELINE if passes is None else anchored_pipeline(passes, context)
    module = part.read_mlir(line, context)
    name = line.value("e") or "main"
    _check_entry(module, name, line.value("entry-point-result"))
    libraries = [path for given in line.values("shared-libs") for path in given.split(",") if path]
    level, constants = inputs.optimization_level(line, 0), dict[str, object]()
    code, manifest = compile_entries(
        module,
        level,
        [name],
        pipeline=pipeline,
        check=line.is_on("check"),
        threads=line.integer("threads", 1),
        progress=line.is_on("progress", True),
        constants=constants,
    )
    with _as_c_program():
        executable = Executable(code, manifest, libraries, constants)
        result = executable[name]()
        flush_c_output()
        print(_format(result), end="", flush=True)
        executable._unload()
    return b""


def main(arguments: list[str]) -> int:
    line = CommandLine(FLAGS, arguments)
    if line.is_on("help") or line.is_on("h"):
        print(line.help("usage: brogue run [FLAGS] [FILE]"))
        return 0
    line.reject_others()
    if run_model.is_wanted(line):
        for flag in (*FLAGS["Running"], *FLAGS["Input and output"]):
            if line.values(flag.name):
                raise Error(f"'{flag.usage().split()[0].partition('=')[0]}' does not apply to a Paddle model")
        return run_model.run(line)
    if line.value("entry-point-result") not in (None, *_RESULTS):
        raise Error(f"'--entry-point-result' takes one of {', '.join(_RESULTS)}")
    return inputs.process(line, lambda part: [_run(part, line)])
