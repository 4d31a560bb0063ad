"""Runs a definition's C++ as its hooks. They are the weakest, so any in Python win.

`calls` is the border between brogue and the interpreter. `ops`, `directives`, `terms` and `dialects` each make the
hooks of one kind, with a line of C++ that calls the project's function as mlir-tblgen's code would.
"""
