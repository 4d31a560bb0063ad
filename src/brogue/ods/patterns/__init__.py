"""Runs the `Pattern` records of .td files as rules: `matching` binds names, and `building` makes the replacement."""

from brogue.ods.patterns.pattern import Pattern, patterns_of, rules_from

__all__ = ["Pattern", "patterns_of", "rules_from"]
