"""Changing IR: rules, folding, the greedy driver and dialect conversion.

`rules` keeps plain functions by the op that they start from. A driver gives each op to its rules, with a `rewriter`
through which they make their changes, so that the driver learns of them. `greedy` repeats rules and folds until nothing
changes. `conversion` walks the ops once, and replaces each one that `legality` does not allow.
"""

from brogue.rewrite.behaviour import constant_of, effects_of, fold, is_effect_free, is_speculatable
from brogue.rewrite.conversion import Lowering, convert
from brogue.rewrite.converting import ConversionRewriter, Operands
from brogue.rewrite.dead_code import is_dead
from brogue.rewrite.greedy import apply_rules
from brogue.rewrite.legality import Target, TypeConverter
from brogue.rewrite.retyping import retype
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.rules import RuleSet
from brogue.rewrite.tracing import traced

__all__ = [
    "ConversionRewriter",
    "Lowering",
    "Operands",
    "Rewriter",
    "RuleSet",
    "Target",
    "TypeConverter",
    "apply_rules",
    "constant_of",
    "convert",
    "effects_of",
    "fold",
    "is_dead",
    "is_effect_free",
    "is_speculatable",
    "retype",
    "traced",
]
