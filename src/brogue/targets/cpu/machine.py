"""All that llvmlite does for brogue: optimising LLVM IR, making objects of it, and linking those into this process."""

from __future__ import annotations

import ctypes
import os
import re
import weakref
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from brogue.support.diagnostics import Error
from brogue.support.extras import import_extra
from brogue.targets.cpu import names

# The code generator calls these to round to `bf16`, and libgcc has them only from version 13.
# A double is first rounded to odd, so that rounding twice does no harm.
_BF16_ROUNDING = """
define weak hidden bfloat @"\\01__truncsfbf2"(float %x) {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %bias = add i32 %odd, 32767
  %sum = add i32 %bits, %bias
  %nearest = lshr i32 %sum, 16
  %quiet = or i32 %high, 64
  %nan = fcmp uno float %x, %x
  %chosen = select i1 %nan, i32 %quiet, i32 %nearest
  %short = trunc i32 %chosen to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}
define weak hidden bfloat @"\\01__truncdfbf2"(double %x) {
  %single = fptrunc double %x to float
  %back = fpext float %single to double
  %inexact = fcmp one double %back, %x
  %above = fcmp ogt double %back, %x
  %negative = fcmp olt double %x, 0.0
  %outward = xor i1 %above, %negative
  %step = zext i1 %outward to i32
  %bits = bitcast float %single to i32
  %inward = sub i32 %bits, %step
  %odd = or i32 %inward, 1
  %chosen = select i1 %inexact, i32 %odd, i32 %bits
  %rounded = bitcast i32 %chosen to float
  %result = call bfloat @"\\01__truncsfbf2"(float %rounded)
  ret bfloat %result
}
"""


def require(module: str) -> Any:
    """A module that needs the `jit` extra."""
    return import_extra(module, "jit", "compiling and running need")


@cache
def _llvm() -> Any:
    llvm = require("llvmlite.binding")
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    return llvm


@cache
def host() -> tuple[str, str, str]:
    """The triple, name and features of this CPU."""
    llvm = _llvm()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


@cache
def process() -> ctypes.CDLL:
    """The symbols of this process, with those that the code generator calls: for `sin`, `powi`, `f16` and division."""
    if os.uname().sysname == "Linux":
        for name in ("libm.so.6", "libgcc_s.so.1"):
            ctypes.CDLL(name, ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(None)


def is_in_process(name: str) -> bool:
    try:
        return process()[name] is not None
    except (AttributeError, ValueError):
        return False


def _target_machine(level: int) -> Any:
    triple, cpu, features = host()
    target = _llvm().Target.from_triple(triple)
    return target.create_target_machine(cpu, features, opt=level, reloc="pic", codemodel="small")


def parse(text: str) -> Any:
    """An llvmlite module, in a context of its own."""
    context = _llvm().create_context()
    module = _llvm().parse_assembly(text, context)
    # If a cycle holds the module, the collector could end the context first, and the module would be freed twice.
    weakref.finalize(module, id, context).atexit = False
    return module


def optimize(text: str, level: int, supplied: Collection[str] = ()) -> Any:
    """An llvmlite module, for this CPU. What it defines is renamed, as `names.py` explains."""
    llvm, machine = _llvm(), _target_machine(level)
    if "bfloat" in text and not re.search(r"(?m)^declare .*@__trunc[sd]fbf2\(", text):
        text += _BF16_ROUNDING
    try:
        # Alignments that the text leaves out come from the data layout that the parser has seen.
        layout = "" if "\ntarget datalayout" in f"\n{text}" else f'target datalayout = "{machine.target_data}"\n'
        module = parse(layout + text)
        module.verify()
    except RuntimeError as fault:
        raise Error(f"LLVM rejects the lowered module: {fault}") from None
    if module.triple.partition("-")[0] not in ("", "unknown", host()[0].partition("-")[0]):
        raise Error(f"the module is for '{module.triple}', but this machine is '{host()[0]}'")
    module.triple = host()[0]
    names.set_apart(module, text, supplied)
    tuning = llvm.create_pipeline_tuning_options(level)
    tuning.loop_vectorization = tuning.slp_vectorization = level > 1
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_strip_dead_prototype_pass()  # so that only what is used must be defined
    passes.run(module, builder)
    # llvmlite's `close` misses this method, and would leave some 70 kB of passes behind.
    llvm.newpassmanagers.NewPassManager._dispose(passes)
    passes.detach()
    return module


def declared_names(module: Any) -> list[str]:
    """The functions and variables that an optimised module may need from elsewhere."""
    symbols = (*module.functions, *module.global_variables)
    needed = [each for each in symbols if each.is_declaration and each.linkage.name != "external_weak"]
    return [names.in_object(each.name) for each in needed if not each.name.startswith("llvm.")]


def to_object(module: Any, level: int) -> bytes:
    return bytes(_target_machine(max(level, 1)).emit_object(module))


def to_assembly(module: Any, level: int) -> str:
    return str(_target_machine(max(level, 1)).emit_assembly(module.clone()))


def link(code: bytes, imports: Mapping[str, int], exports: Collection[str]) -> Any:
    """Gives the address of each export by name. The code stays loaded for as long as the result lives."""
    builder = _llvm().JITLibraryBuilder().add_object_img(code).add_current_process()
    for name, address in imports.items():
        builder.import_symbol(name, address)
    for name in exports:
        builder.export_symbol(name)
    # A linker never forgets a library, so each has its own, which ends when the result lets go of it.
    try:
        with _llvm().create_lljit_compiler(use_jit_link=True, suppress_errors=True) as linker:
            return builder.link(linker, "brogue")
    except RuntimeError as fault:
        raise Error(f"cannot link the compiled code: {str(fault).strip()}") from None
