"""The folds and canonical forms of `arith`.

A constant operand of a commutative op is moved to the right before these run, so they look for it only there.
No rewrite may change a defined result or make one poison, even where MLIR's does.
"""

from brogue.dialects.arith.rules import bits, casts, comparisons, floats, products, select, sums

RULES = sums.RULES + products.RULES + bits.RULES + floats.RULES + casts.RULES + comparisons.RULES + select.RULES
