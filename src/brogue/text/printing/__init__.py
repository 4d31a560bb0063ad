"""Writes the parts of MLIR's text.

`TermPrinter` writes types and attributes, and `OpPrinter` adds operands, regions and successors. A dialect's `print`
hooks are given one of them. Values and blocks get their `names` before anything is written. A term that may get an
alias leaves a placeholder in the output, which is filled in at the end, once `aliases` has seen all terms.
"""
