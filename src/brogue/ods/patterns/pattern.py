"""One `Pattern` record as a rule."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.cpp.errors import Invalid, Unknown
from brogue.ir.core import Operation, Value
from brogue.ods.description import PatternEntry, position_at
from brogue.ods.environment import Environment
from brogue.ods.patterns.building import Draft, builder
from brogue.ods.patterns.matching import MATCHED, Matcher, condition, matcher
from brogue.ods.patterns.natives import Natives, values_in
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.rules import RuleSet
from brogue.support.diagnostics import Error, emit
from brogue.support.spelling import suggestion


class Pattern:
    """It can fire only if it has no `gaps`, and its entry no mistake."""

    def __init__(self, environment: Environment, entry: PatternEntry) -> None:
        self.entry = entry
        self.__name__ = self.name = entry["name"]
        self.position = position_at(entry["place"])
        natives = Natives(environment, entry["source"].get("namespace", "") if "source" in entry else "")
        self._match: Matcher = matcher(entry["source"], natives) if "source" in entry else lambda op, names: iter(())
        self._conditions = [condition(node, natives) for node in entry.get("conditions", ())]
        nodes = [*entry.get("results", ()), *entry.get("supplemental", ())]
        self._builders = [(builder(node, natives), "replaces" in node) for node in nodes]
        self.gaps = list({gap.reason: gap for gap in natives.gaps}.values())
        self._has_warned = False

    def __call__(self, op: Operation, rewriter: Rewriter) -> bool | None:
        try:
            for names in self._match(op, {MATCHED: ()}):
                if all(holds(names) for holds in self._conditions):
                    self._rewrite(Draft(op, names), rewriter)
                    return True
        except Invalid:
            pass
        except Unknown as unknown:
            if not self._has_warned:
                emit("warning", f"the pattern '{self.name}' was skipped: brogue cannot tell '{unknown}'", self.position)
            self._has_warned = True
        return None

    def _rewrite(self, draft: Draft, rewriter: Rewriter) -> None:
        try:
            built = [(build(draft), replaces) for build, replaces in self._builders]
            values = values_in([each for each, replaces in built if replaces])
            if len(values) != len(draft.root.results) or not all(isinstance(each, Value) for each in values):
                raise TypeError(f"it must give {len(draft.root.results)} values, not {values}")
        except (TypeError, AttributeError, Invalid) as fault:
            draft.abandon()
            error = draft.root.error(f"cannot be rewritten by '{self.name}': {str(fault) or 'its C++ would fail'}")
            raise error.note("the pattern is here", self.position) from None
        except (Error, Unknown):
            draft.abandon()
            raise
        rewriter.point_before(draft.root)
        for op in draft.made:
            if op.parent_block is None:
                rewriter.insert(op)
        rewriter.replace(draft.root, values)


def patterns_of(environment: Environment) -> list[Pattern]:
    """All that the loaded files define or include, with the hooks as they are now."""
    keys = dict.fromkeys(key for each in environment.catalog.descriptions for key in each.keys("patterns"))
    return [Pattern(environment, environment.entry("patterns", key)) for key in keys]


def rules_from(environment: Environment, only: Sequence[str] = ()) -> RuleSet:
    patterns = {pattern.name: pattern for pattern in patterns_of(environment)}
    for name in only:
        if name not in patterns:
            raise Error(f"no loaded pattern is named '{name}'{suggestion(name, patterns)}")
    if not patterns:
        raise Error("no patterns are loaded; load a .td file that has `Pat` or `Pattern` records")
    rules, idle = RuleSet(mirror=False), []
    for name, pattern in patterns.items():
        if only and name not in only:
            continue
        if "mistake" in pattern.entry:
            raise Error(f"in the pattern '{name}', {pattern.entry['mistake']}", pattern.position)
        if pattern.gaps:
            idle.append(f"'{name}'")
        else:
            rules.on(pattern.entry["source"]["op"], benefit=pattern.entry.get("benefit", 0))(pattern)
    if idle:
        listed = ", ".join(idle[:3]) + (f" and {len(idle) - 3} more" if len(idle) > 3 else "")
        emit("warning", f"some patterns cannot fire: {listed}; 'brogue tblgen --report' says why", None)
    return rules
