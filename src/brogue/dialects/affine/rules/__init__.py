"""The folds and canonical forms of the `affine` dialect.

Most compose an op's maps with those that give its operands, and simplify them. `digits` has the rules for the ops that
take an index apart and put it together.
"""

from brogue.dialects.affine.rules import access, control, digits, indexing

RULES = indexing.RULES + access.RULES + control.RULES + digits.RULES
