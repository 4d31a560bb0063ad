"""Describes `Pattern` records. A mistake in one is kept for whoever applies it, so that its dialect still loads."""

from __future__ import annotations

import os
from typing import Any

from brogue.ods.describing.constraints import compact, text_of
from brogue.ods.describing.definitions import DefinitionDescriber
from brogue.ods.description import PatternEntry, PatternNode, place_of
from brogue.support.diagnostics import Error
from brogue.tablegen import Dag, Record

_DEEPEST = 100
_SOURCE_DIRECTIVES = ("either", "variadic")
_RESULT_DIRECTIVES = ("replaceWithValue", "variadic", "location", "returnType")


def _title(record: Record) -> str:
    return "" if record.name.startswith("anonymous_") else record.name


def _count_ops(node: PatternNode) -> int:
    return (node["kind"] == "op") + sum(map(_count_ops, node.get("arguments", ())))


def value_count(node: PatternNode) -> int:
    """How many of the root's results a result pattern can replace."""
    if node["kind"] == "op":
        return 1 if "__" in node.get("name", "") else node.get("returns", 0)
    return node.get("returns", 0) if node["kind"] == "native" else 1


class _Pattern:
    def __init__(self, describer: DefinitionDescriber) -> None:
        self.describer = describer
        self.bound: set[str] = set()
        self.is_source = True

    def bind(self, name: str | None) -> str:
        name = "" if name in (None, "_") else str(name)
        self.bound.add(name.partition("__")[0])
        return name

    def use(self, name: str | None) -> str:
        if not name or name.partition("__")[0] not in self.bound:
            raise Error(f"'${name or '_'}' is not bound to anything")
        return name

    def node(self, member: object, name: str | None, depth: int = 0) -> Any:
        if depth > _DEEPEST:
            raise Error(f"it nests deeper than the limit of {_DEEPEST} levels")
        if not isinstance(member, Dag):
            return self.matcher(member, name) if self.is_source else self.leaf(member, name)
        operator = member.operator
        if not isinstance(operator, Record):
            raise Error("a dag must start with an op, a NativeCodeCall or a directive")
        arguments = [self.node(*argument, depth + 1) for argument in member.arguments]
        node = compact(name=self.bind(member.name or name), arguments=arguments)
        if operator.is_a("Op"):
            return node | self.op(operator, arguments)
        if operator.is_a("NativeCodeCall"):
            return node | self.native(operator)
        if operator.name not in (_SOURCE_DIRECTIVES if self.is_source else _RESULT_DIRECTIVES):
            raise Error(f"'{operator.name}' cannot start a dag of a {'source' if self.is_source else 'result'} pattern")
        wanted = {"either": 2, "replaceWithValue": 1}.get(operator.name, len(arguments))
        if len(arguments) != wanted:
            raise Error(f"'{operator.name}' takes {wanted} argument{'s' * (wanted > 1)}, not {len(arguments)}")
        return node | {"kind": operator.name}

    def op(self, record: Record, arguments: list[PatternNode]) -> Any:
        entry = self.describer.op(record)
        fields = [field for field in entry["fields"] if field["kind"] in ("operands", "properties")]
        given = [
            each
            for argument in arguments
            if argument["kind"] not in ("location", "returnType")
            for each in (argument["arguments"] if argument["kind"] == "either" else [argument])
        ]
        if len(given) != len(fields):
            raise Error(f"'{entry['name']}' takes {len(fields)} arguments, but is given {len(given)}")
        is_unordered = any(argument["kind"] == "either" for argument in arguments)
        for field, argument in zip(fields, given, strict=True):
            noun = "operand" if field["kind"] == "operands" else "attribute"
            is_operand = argument["kind"] in ("op", "variadic", "replaceWithValue") or argument.get("about") == "type"
            is_attribute = argument.get("about") == "attribute" or argument["kind"] == "constant"
            if is_attribute if noun == "operand" else is_operand:
                raise Error(f"the {noun} '{field['name']}' of '{entry['name']}' is given something that is no {noun}")
            if argument["kind"] == "variadic" and not field.get("arity"):
                raise Error(f"the operand '{field['name']}' of '{entry['name']}' is not variadic")
            if argument.get("code") == field["constraint"].get("predicate") and not is_unordered:
                if argument["kind"] == "matcher":
                    argument.pop("code", None)  # the verifier has seen to it
        return compact(
            kind="op",
            op=entry["name"],
            namespace=entry["cpp"].rpartition("::")[0],
            fields=[field["name"] if field["kind"] == "properties" else "" for field in fields],
            returns=sum(field["kind"] == "results" for field in entry["fields"]),
        )

    def native(self, record: Record) -> Any:
        returns = record.integer("numReturns")
        code = text_of(record, "expression")
        return compact(kind="native", code=code, record=_title(record), returns=1 if returns is None else returns)

    def constraint(self, record: object) -> Any:
        if not isinstance(record, Record) or not record.is_a("Constraint"):
            raise Error(f"expected a constraint, but got '{getattr(record, 'name', record)}'")
        about = ""
        if record.is_a("TypeConstraint"):
            about = "type"
        elif record.is_a("AttrConstraint"):
            about = "attribute"
        code = self.describer.constraint(record).get("predicate")
        return compact(code=code, record=_title(record), about=about, optional=record.boolean("isOptional"))

    def matcher(self, member: object, name: str | None) -> Any:
        return compact(kind="matcher", name=self.bind(name)) | ({} if member is None else self.constraint(member))

    def leaf(self, member: object, name: str | None) -> Any:
        if isinstance(member, str):
            return {"kind": "text", "code": member}
        if isinstance(member, Record):
            if member.is_a("NativeCodeCall"):
                return self.native(member) | compact(subject=name and self.use(name))
            is_case = member.is_a("EnumCase") or member.is_a("EnumAttrCaseInfo")
            if is_case or member.is_a("ConstantAttr") or member.is_a("ConstantProp"):
                value = str(member.value("value"))
                if member.is_a("StrEnumAttrCase"):
                    value = f'"{member.value("str")}"'
                built = member if is_case else member.record("attr")
                builder = "" if built is None else text_of(built, "constBuilderCall")
                return {"kind": "constant", "code": (builder or "$0").replace("$0", value)}
        if not name and member is not None:
            raise Error(f"'{getattr(member, 'name', member)}' is not a value: expected a name, a dag or a ConstantAttr")
        return {"kind": "name", "name": self.use(name)}

    def condition(self, dag: Dag) -> Any:
        arguments = [{"kind": "name", "name": self.use(name)} for _, name in dag.arguments]
        node = self.constraint(dag.operator) | compact(kind="condition", arguments=arguments)
        if node.get("about") and len(arguments) + bool(dag.name) != 1:
            raise Error(f"a constraint on one {node['about']} takes one argument")
        return node | compact(subject=dag.name and self.use(dag.name))

    def describe(self, record: Record) -> Any:
        source = self.node(record.dag("sourcePattern"), None)
        if source["kind"] != "op":
            raise Error("the source pattern must start with an op")
        self.is_source = False
        conditions = [self.condition(dag) for dag in record.dags("constraints")]
        results = [self.node(dag, None) for dag in record.dags("resultPatterns")]
        supplemental = [self.node(dag, None) for dag in record.dags("supplementalPatterns")]
        needed = source.get("returns", 0)
        for result in reversed(results):  # the last ones replace the root
            if needed > 0 and value_count(result):
                needed -= value_count(result)
                result["replaces"] = needed
        if needed:
            fault = "too few values" if needed > 0 else "an op whose results only partly serve"
            raise Error(f"its results give {fault} to replace '{source['op']}'")
        delta = record.dag("benefitDelta")
        added = [0] if delta is None else [value for value, _ in delta.arguments]
        if len(added) != 1 or not isinstance(added[0], int):
            raise Error("'addBenefit' takes one integer")
        benefit = _count_ops(source) + added[0]
        return compact(
            source=source, conditions=conditions, results=results, supplemental=supplemental, benefit=benefit
        )


def describe_patterns(records: list[Record], describer: DefinitionDescriber) -> dict[str, PatternEntry]:
    """By the record's name; one that has none goes by its file and line."""
    entries: dict[str, PatternEntry] = {}
    for record in records:
        name = _title(record) or f"{os.path.basename(record.position.file)}:{record.position.line}"
        while name in entries:
            name += "'"
        entry = entries[name] = {"name": name, "place": place_of(record.position)}
        try:
            entry.update(_Pattern(describer).describe(record))
        except Error as error:
            entry["mistake"] = error.message
    return entries
