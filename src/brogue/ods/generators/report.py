"""`--report`: what brogue checks of each definition, what it does not, and why."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from brogue.interfaces.inlining import may_take_part
from brogue.ir.dialect import Dialect
from brogue.ir.traits import HOLDS_CONSTANTS
from brogue.ods.classes import definitions
from brogue.ods.coverage import (
    BEHAVIOUR,
    DEFAULT,
    IGNORED,
    INTERFACE,
    PREDICATE,
    SYNTAX,
    TRAIT,
    VERIFIER,
    Gap,
    gaps_of,
    unknowns_of,
)
from brogue.ods.describing import PRELUDE
from brogue.ods.describing.constraints import ConstraintDescriber
from brogue.ods.description import position_at
from brogue.ods.dialect import LoadedDialect
from brogue.ods.environment import Environment
from brogue.ods.generators.satisfiability import is_impossible
from brogue.ods.mistakes import mistakes_of, outcome_of
from brogue.ods.patterns import Pattern
from brogue.ods.patterns.natives import NATIVE
from brogue.ods.scope import DefinitionScope
from brogue.tablegen import Records
from brogue.text.formats.op_syntax import syntax_of

ABSENT = "absent"  # a kind of gap that leaves nothing unchecked
NOUNS = {"operands": "operand", "properties": "attribute", "results": "result", "regions": "region"}
_DECORATORS = {PREDICATE: "function", DEFAULT: "function", TRAIT: "trait", NATIVE: "native"}
_LABELS = {SYNTAX: "no custom form", BEHAVIOUR: "unknown", INTERFACE: "unknown", IGNORED: "not honoured"}
_VERIFIERS = ("verify", "verify_signature", "verify_regions", "verify_symbol_uses", "infer_types")


def _dialect_absences(dialect: LoadedDialect) -> list[Gap]:
    in_cpp = dialect.entry.get("in_cpp", ())
    gaps = [Gap(IGNORED, reason, "") for reason in dialect.entry.get("unhonoured", ())]
    if "make_constant" in in_cpp and dialect.make_constant is None:
        gaps.append(Gap(ABSENT, "it makes its constants in C++", "make_constant"))
    if "canonicalize" in in_cpp and dialect.rules is None:
        gaps.append(Gap(ABSENT, "the dialect's canonical forms are written in C++", ""))
    return gaps


def _dialect_interfaces(dialect: Dialect) -> list[Gap]:
    """No .td file shows whether C++ gives a dialect these, and the hooks for them are those of its ops."""
    ops = [cls for kind, _, cls in definitions(dialect) if kind == "op" and hasattr(cls, "ENTRY")]
    gaps = []
    if not all(may_take_part(cls.SPEC) for cls in ops):
        reason = "only C++ can allow inlining, so its ops are not inlined, nor is a call inside one"
        gaps.append(Gap(INTERFACE, reason, "InlineAware"))
    if any(HOLDS_CONSTANTS in cls.SPEC.traits and not cls.SPEC.is_isolated for cls in ops):
        reason = "only C++ knows whether constants may leave its ops' regions, so they stay"
        gaps.append(Gap(BEHAVIOUR, reason, "holds_constants"))
    return gaps


def absences(owner: Any) -> list[Gap]:
    """What a loaded class or dialect leaves to C++, beyond what `gaps_of` lists."""
    if isinstance(owner, LoadedDialect):
        return _dialect_absences(owner)
    return unknowns_of(owner) + _missing_functions(owner)


def _missing_functions(owner: Any) -> list[Gap]:
    in_cpp = getattr(owner, "ENTRY", {}).get("in_cpp", ())
    if getattr(owner, "is_verbatim", False):  # this gap shows only once its syntax has a hook
        return [Gap(VERIFIER, "its verifier is written in C++", "verify")] if "verify" in in_cpp else []
    if not in_cpp or owner.SPEC.dialect.rules is not None:
        return []
    gaps = []
    if "fold" in in_cpp and not hasattr(owner, "fold"):
        gaps.append(Gap(ABSENT, "its folder is written in C++", "fold"))
    if "canonicalize" in in_cpp:
        gaps.append(Gap(ABSENT, "its canonical forms are written in C++", ""))
    return gaps


def _line(gap: Gap, label: str = "") -> str:
    label = label or ("not checked" if gap.is_check else _LABELS.get(gap.kind, "missing"))
    hook = f"@hooks.{_DECORATORS[gap.kind]}({gap.hook!r})" if gap.kind in _DECORATORS else gap.hook
    line = f"  {label}: {' '.join(gap.reason.split())}"
    return f"{line} [{hook}]" if gap.hook else line


def _checks(cls: Any, gaps: list[Gap]) -> Iterator[str]:
    spec = getattr(cls, "SPEC", None)
    doubts = "\n".join(gap.reason for gap in gaps if gap.is_check)
    if not getattr(cls, "is_verbatim", False):
        for each in getattr(spec, "parameters", {}).values():
            if f"verifying '{each.name}'" not in doubts:
                yield f"parameter '{each.name}' ({each.kind.summary})"
    for kind, noun in NOUNS.items():
        for field in getattr(spec, kind, ()):
            is_doubted = f"on {noun} '{field.name}'" in doubts or f"the property '{field.name}'" in doubts
            if field.constraint is not None and not is_doubted:
                summary = field.constraint.summary
                yield f"{noun} '{field.name}' ({summary})" if summary else f"{noun} '{field.name}'"
    for trait in getattr(spec, "traits", ()):
        if trait.name == "Predicate":
            if f"{trait.parameters[0]} depends on" not in doubts:
                yield f"that {trait.parameters[0]}"
        elif (trait.verify or trait.verify_regions) and f"'{trait.name}'" not in doubts:
            yield f"trait {trait.name}"
    own = [
        base for base in cls.__mro__ if not base.__module__.startswith(("brogue.declare.", "brogue.ir.", "brogue.ods."))
    ]
    for hook in _VERIFIERS:
        if any(vars(base).get(hook) for base in own):
            yield f"hook '{hook}'"


class _Report:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.lines: list[str] = []
        self._impossible: dict[tuple[str, bool, str], bool] = {}

    def is_impossible(self, predicate: str, is_type: bool, namespace: str) -> bool:
        key = (predicate, is_type, namespace)
        if predicate and key not in self._impossible:
            self._impossible[key] = is_impossible(predicate, is_type, DefinitionScope(self.environment, namespace))
        return self._impossible.get(key, False)

    def add_definition(self, kind: str, name: str, cls: Any) -> bool:
        """Returns whether it is fully checked."""
        gaps = gaps_of(cls) + absences(cls)
        is_whole = not any(gap.is_check for gap in gaps)
        self.lines.append(f"{kind} {name}: {'fully' if is_whole else 'partly'} checked")
        self.lines += [f"  checked: {' '.join(check.split())}" for check in dict.fromkeys(_checks(cls, gaps))]
        self.lines += [_line(gap) for gap in gaps]
        if kind == "op" and (ambiguity := syntax_of(cls.SPEC).ambiguity):
            self.lines.append(f"  ambiguous format: {ambiguity}; such ops are printed in generic form")
        for field in getattr(cls, "ENTRY", {}).get("fields", ()):
            predicate, is_type = field["constraint"].get("predicate", ""), field["kind"] in ("operands", "results")
            is_attribute = field["kind"] == "properties" and "native" not in field["constraint"]
            if (is_type or is_attribute) and self.is_impossible(predicate, is_type, cls.SCOPE.namespace):
                self.lines.append(f"  impossible: nothing can satisfy {NOUNS[field['kind']]} '{field['name']}'")
        return is_whole

    def add_dialect(self, dialect: Dialect) -> None:
        start = len(self.lines)
        self.lines += [
            _line(gap) for gap in [*getattr(dialect, "gaps", ()), *absences(dialect), *_dialect_interfaces(dialect)]
        ]
        verdicts: dict[str, list[bool]] = {}
        for kind, name, cls in definitions(dialect):
            verdicts.setdefault(kind, []).append(self.add_definition(kind, name, cls))
        for each in (each for found in getattr(dialect, "descriptions", ()) for each in mistakes_of(found)):
            if each["kind"] == "definition":
                self.lines.append(f"  mistake: {position_at(each['place'])}: {each['message']}; {outcome_of(each)}")
            elif each["is_left_out"] and each["name"].startswith(dialect.name + "."):
                self.lines += [f"{each['kind']} {each['name']}: left out", f"  mistake: {each['message']}"]
                verdicts.setdefault(each["kind"], []).append(False)
        counts = ", ".join(f"{sum(each)} of {len(each)} {kind}s" for kind, each in verdicts.items())
        self.lines.insert(start, f"dialect {dialect.name}: " + (f"fully checked are {counts}" if counts else "empty"))

    def add_pattern(self, pattern: Pattern) -> None:
        mistakes = [f"  mistake: {pattern.entry['mistake']}"] if "mistake" in pattern.entry else []
        self.lines.append(f"pattern {pattern.name}: {'never fires' if pattern.gaps or mistakes else 'runs'}")
        self.lines += mistakes + [_line(gap, "missing") for gap in pattern.gaps]

    def add_constraints(self, records: Records) -> None:
        describer = ConstraintDescriber()
        for record in records:
            is_type, place = record.is_a("TypeConstraint"), record.position
            if (is_type or record.is_a("AttrConstraint")) and not record.name.startswith("anonymous_"):
                entry = {} if place.file.startswith(PRELUDE) else describer.constraint(record)
                if self.is_impossible(entry.get("predicate", ""), is_type, ""):
                    self.lines.append(f"constraint {record.name} ({place.file}:{place.line}): nothing can satisfy it")
                    self.lines.append(f"  impossible: {' '.join(entry.get('summary', '').split())}")


def report(
    environment: Environment, dialects: Sequence[Dialect], patterns: Sequence[Pattern], records: Records | None
) -> str:
    """`records` are searched for constraints that nothing uses."""
    made = _Report(environment)
    for dialect in dialects:
        made.add_dialect(dialect)
    for pattern in patterns:
        made.add_pattern(pattern)
    if records is not None:
        made.add_constraints(records)
    return "".join(f"{line}\n" for line in made.lines)
