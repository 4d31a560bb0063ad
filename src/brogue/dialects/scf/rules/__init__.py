"""The folds and canonical forms of `scf`."""

from brogue.dialects.scf.rules import conditionals, for_loops, parallel, while_loops

RULES = conditionals.RULES + for_loops.RULES + parallel.RULES + while_loops.RULES
