"""The folds and canonical forms of the `vector` dialect.

They give MLIR's results, except where MLIR's would change what a program computes or make invalid IR. The usual
cause is a scalable dimension, whose stated size is only its least.
"""

from brogue.dialects.vector.rules import extracts, inserts, masks, memory, reductions, shapes, slices, transfers
from brogue.rewrite import RuleSet

_TOPICS = (masks, extracts, inserts, shapes, slices, reductions, memory, transfers)

RULES = sum((topic.RULES for topic in _TOPICS), RuleSet())

__all__ = ["RULES"]
