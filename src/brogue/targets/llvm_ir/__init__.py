"""Writes the `llvm` dialect as the text of LLVM IR.

`module` writes each global and function, `bodies` writes the blocks, and `instructions` gives the text of each op. An
op on constants is folded by `folding`, and written where it is used. Meanwhile `metadata` and `debug_info` collect the
numbered nodes, which follow at the end. `kept` and `kept_instructions` add what the importer kept in attributes.
"""

from brogue.targets.llvm_ir.module import to_llvm_ir

__all__ = ["to_llvm_ir"]
