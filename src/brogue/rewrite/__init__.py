"""Changing IR: rules, folding, the greedy driver and dialect conversion."""

from brogue.rewrite.behaviour import constant_of, effects_of, fold, is_dead, is_effect_free, is_speculatable
from brogue.rewrite.greedy import apply_rules
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.rules import RuleSet

__all__ = [
    "Rewriter",
    "RuleSet",
    "apply_rules",
    "constant_of",
    "effects_of",
    "fold",
    "is_dead",
    "is_effect_free",
    "is_speculatable",
]
