"""Reads the parts of MLIR's text from tokens.

The parsers are a chain of classes, each of which adds methods to the one before: `AsmParser` has punctuation, names
and numbers, `TermParser` has types and attributes, and `OpParser` has operands, regions and successors. A dialect's
`parse` hooks are given one of the last two. The other modules each read one kind of builtin term.
"""
