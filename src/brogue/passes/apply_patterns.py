"""`--apply-patterns`: runs the rewrite patterns of the .td files that the context has loaded.

Each `Pat` and `Pattern` record becomes a rule, and the greedy driver applies those, and the folds, until nothing
changes. A pattern that needs C++ for which there is no hook is left out with a warning, and never guessed at.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.loading import loaded_rules
from brogue.passes.registry import define_pass
from brogue.rewrite.greedy import apply_rules


@define_pass("apply-patterns")
def apply_patterns(
    op: Operation, context: Context, *, only: Sequence[str] = (), canonicalize: bool = False, fold: bool = True
) -> bool:
    """Apply the `Pat` and `Pattern` records of the loaded .td files, until nothing changes."""
    return apply_rules(op, loaded_rules(context, only=only), canonicalize=canonicalize, fold=fold)
