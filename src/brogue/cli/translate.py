"""`brogue translate`: from MLIR to other formats, and back."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from brogue.cli import inputs
from brogue.cli.flags import CommandLine, Flag
from brogue.cli.inputs import Input, Output
from brogue.ir.attributes import DictionaryAttr
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.support.diagnostics import Error
from brogue.support.output import encode
from brogue.text.printer import print_in_chunks

Driver = Callable[[Any, Input, CommandLine, Context], Output]
"""Runs a translation's function on one input."""


def from_mlir(function: Callable[[Operation], str | bytes], part: Input, line: CommandLine, context: Context) -> Output:
    return [function(part.read_mlir(line, context))]


def to_machine_code(function: Callable[..., bytes], part: Input, line: CommandLine, context: Context) -> Output:
    """For `function(op, opt_level) -> bytes`."""
    module = part.read_mlir(line, context)
    return [function(module, opt_level=inputs.optimization_level(line, 3))]


def to_mlir(function: Callable[[bytes, str], Operation], part: Input, line: CommandLine, context: Context) -> Output:
    """For `function(data, name) -> Operation`."""
    data = part.data if part.end < 0 else encode(part.source.text[part.begin : part.end])
    return print_in_chunks(function(data, part.name), inputs.print_options_from(line))


def from_llvm(function: Callable[[bytes, str], Operation], part: Input, line: CommandLine, context: Context) -> Output:
    """Like `to_mlir`. Debug information that the module keeps whole is of no use without the locations."""
    data = part.data if part.end < 0 else encode(part.source.text[part.begin : part.end])
    module, options = function(data, part.name), inputs.print_options_from(line)
    named = module.get_attribute("llvm.metadata")
    if isinstance(named, DictionaryAttr) and "llvm.dbg.cu" in named.entries:
        options.debug_info = line.is_on("mlir-print-debuginfo", default=True)
    return print_in_chunks(module, options)


def to_kernels(
    function: Callable[[bytes, str, str], bytes], part: Input, line: CommandLine, context: Context
) -> Output:
    """For `function(data, name, spirv_ext) -> bytes`."""
    data = part.data if part.end < 0 else encode(part.source.text[part.begin : part.end])
    return [function(data, part.name, ",".join(line.values("spirv-ext")))]


# The flag, to its help, its driver, and `module:function`, which is imported on use.
TRANSLATIONS: dict[str, tuple[str, Driver, str]] = {
    "emit-object": ("lower, and compile for this CPU", to_machine_code, "brogue.targets.cpu:emit_object"),
    "mlir-to-llvmir": ("write the llvm dialect as LLVM IR", from_mlir, "brogue.targets.llvm_ir:to_llvm_ir"),
    "import-llvm": ("read LLVM IR, as text or bitcode", from_llvm, "brogue.frontends.llvm_ir:from_llvm_ir"),
    "import-paddle": ("read a Paddle model", to_mlir, "brogue.frontends.paddle.importer:import_for_command"),
    "llvmir-to-spirv": ("compile OpenCL kernels to SPIR-V", to_kernels, "brogue.cli.kernels:llvm_ir_to_spirv"),
    "serialize-spirv": ("write a SPIR-V binary", from_mlir, "brogue.targets.spirv.serializer:serialize_verified"),
    "deserialize-spirv": ("read a SPIR-V binary", to_mlir, "brogue.targets.spirv:deserialize"),
}

FLAGS = {
    "Translations": [Flag(name, help) for name, (help, _, _) in TRANSLATIONS.items()],
    "Input and output": inputs.FILE_FLAGS,
    "Machine code": inputs.OPTIMIZATION_FLAGS,
    "OpenCL kernels": [Flag("spirv-ext", "optional extensions to use: all, khr, +NAME or -NAME", "LIST")],
    "Dialects": inputs.DIALECT_FLAGS,
    "Printing": inputs.PRINT_FLAGS,
    "Diagnostics": inputs.DIAGNOSTIC_FLAGS,
}


def main(arguments: list[str]) -> int:
    line = CommandLine(FLAGS, arguments)
    if line.is_on("help") or line.is_on("h"):
        print(line.help("usage: brogue translate --TRANSLATION [FLAGS] [FILE]"))
        return 0
    line.reject_others()
    chosen = [name for name in TRANSLATIONS if line.is_on(name)]
    if len(chosen) != 1:
        raise Error(f"choose one translation: {', '.join(f'--{name}' for name in chosen or TRANSLATIONS)}")
    _, driver, target = TRANSLATIONS[chosen[0]]
    module, _, name = target.partition(":")
    function = getattr(import_module(module), name)
    context = inputs.context_from(line)
    return inputs.process(line, lambda part: driver(function, part, line, context))
