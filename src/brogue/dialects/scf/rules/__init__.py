"""The folds and canonical forms of `scf`.

The greedy driver gives each op to the rules in the module for its kind. A rule that learns how often a region runs
erases the op or puts the body in its place, with the steps in `bodies`. Others drop the values that nothing needs.
"""

from brogue.dialects.scf.rules import conditionals, for_loops, parallel, while_loops

RULES = conditionals.RULES + for_loops.RULES + parallel.RULES + while_loops.RULES
