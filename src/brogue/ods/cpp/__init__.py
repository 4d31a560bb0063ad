"""Interprets the C++ that .td files embed: predicates, type transforms, builder calls and default values.

`parser` turns text into a tree, and `compiler` turns the tree into closures over the names in `classes`, `methods` and
`functions`. No text is ever run as Python. What cannot be understood evaluates to unknown, never to a guess.
"""
