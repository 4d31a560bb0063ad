"""From text or bitcode to a verified module."""

from __future__ import annotations

from brogue.analysis.verifier import verify
from brogue.dialects.builtin import Module
from brogue.frontends.llvm_ir import bitcode
from brogue.frontends.llvm_ir.module_builder import ModuleBuilder
from brogue.frontends.llvm_ir.parser import Parser
from brogue.frontends.llvm_ir.report import Report
from brogue.ir.access import locate, offset_of
from brogue.ir.builder import Job
from brogue.support.diagnostics import Error
from brogue.support.source import Source, decode


def from_llvm_ir(data: str | bytes, name: str = "<llvm ir>", *, keep_metadata: bool = True) -> Module:
    """The module for the content of a .ll or .bc file; `name` stands in messages.

    What the dialect has no property for is kept in attributes, which `to_llvm_ir` writes back. Without `keep_metadata`,
    such attachments and named metadata are dropped with a warning.
    """
    module, report, _ = _read(data, name, keep_metadata)
    report.warn()
    return module


def read_located(data: str | bytes, name: str) -> Module:
    """With its metadata, and with each op located at its text, for a compiler whose errors should point there."""
    module, report, source = _read(data, name, True)
    # These are hints, which change no result.
    report.warn(but=("flags", "debug information"))
    for op in module.walk():
        if offset_of(op) or op is module or op.parent_op is module:
            locate(op, source, offset_of(op))
    return module


def _read(data: str | bytes, name: str, keep_metadata: bool) -> tuple[Module, Report, Source]:
    if isinstance(data, str):
        source = Source(name, data.removeprefix("\ufeff"))
    else:
        source = Source(name, bitcode.disassemble(data, name)) if data.startswith(bitcode.MAGIC) else decode(name, data)
    with Job():
        parser = Parser(source)
        report = Report(parser)
        module = ModuleBuilder(parser.parse_module(), report, keep_metadata).build()
        try:
            verify(module)
        except Error as error:
            raise report.relocate(error) from None
    return module, report, source
