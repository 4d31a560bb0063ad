"""The language server, for .mlir and .td files.

`server` speaks the protocol, and decides when work is done. The `workspace` holds the editor's `texts`, and a context
that is made anew whenever a .td or C++ file changes. `checking` reads a .mlir text past its errors and verifies it.
Only when the editor asks, `names` works out what the `tokens` mean, for `navigation`, `hovers`, `completion` and
`colours`. `tables` does all of that for a .td file.
"""
