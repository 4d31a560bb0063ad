"""Runs the `Pattern` records of .td files as rules.

`pattern` turns each entry of a description into a function of an op and a rewriter. In it, `matching` yields each way
of binding the source pattern's names, and `building` makes the replacement from one of them. Both get the C++ in
constraints and `NativeCodeCall`s from `natives`, as a hook or as interpreted code.
"""

from brogue.ods.patterns.pattern import Pattern, patterns_of, rules_from

__all__ = ["Pattern", "patterns_of", "rules_from"]
