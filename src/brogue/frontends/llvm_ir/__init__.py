"""LLVM IR, read into the `llvm` dialect.

`importer` first has `bitcode` turn a binary file into text. `lexer` and `parser` read the text into the plain records
of `syntax`, in which a name may be used before it is defined. `module_builder` then makes an op for each symbol, and
`body_builder` fills the functions, with block arguments for the phis. The module is verified at the end.

Most lines repeat the shape of an earlier one (`shapes`). `repeats` copies their records, and `models` their ops.
"""

from brogue.frontends.llvm_ir.importer import from_llvm_ir

__all__ = ["from_llvm_ir"]
