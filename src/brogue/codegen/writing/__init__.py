"""Writes a planned program as functions of `scf`, `arith` and `vector` ops, with buffers as `llvm` pointers.

`values` writes the ops for a node, with `accesses` for memory and `functions` for the special functions. `kernels`
writes the loops of one kernel, and `library` keeps one function for each different kernel. `program` writes the
function that calls them in order, and `team` lets threads share each of them.
"""
