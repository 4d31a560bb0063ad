"""MLIR's textual form.

`lexer` cuts a source into tokens. `parsing` reads types, attributes and the parts of ops from those, and `printing`
writes them. `formats` compiles each op's assembly format into steps that use both. `parser` and `printer` stand on
all three, and read and write whole files.
"""
