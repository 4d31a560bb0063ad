"""LLVM IR, read into the `llvm` dialect."""

from brogue.frontends.llvm_ir.importer import from_llvm_ir

__all__ = ["from_llvm_ir"]
