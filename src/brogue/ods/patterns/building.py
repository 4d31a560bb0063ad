"""A result pattern as a function that makes ops. They join the IR only once all of them could be made."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.ir.attributes import StringAttr, TypeAttr
from brogue.ir.construction import construct
from brogue.ir.core import Operation, Value, new_op, set_operands
from brogue.ir.locations import Location, NameLoc, fuse
from brogue.ir.spec import SINGLE, VARIADIC, OpSpec
from brogue.ir.term import Type
from brogue.ods.coverage import SYNTAX, Gap
from brogue.ods.description import PatternNode
from brogue.ods.patterns.matching import MATCHED
from brogue.ods.patterns.natives import Names, Natives, look_up, result_field, select, values_in


class Draft:
    """One application of a pattern."""

    def __init__(self, root: Operation, names: Names) -> None:
        self.root = root
        self.names = dict(names)
        self.location = fuse([op.location for op in names[MATCHED]])
        self.made: list[Operation] = []

    def keep(self, name: str, made: Any) -> Any:
        """Bind what was made, and note the ops that are new."""
        ops = [made] if isinstance(made, Operation) else [getattr(each, "op", None) for each in values_in(made)]
        for op in ops:
            if isinstance(op, Operation) and op.parent_block is None and op not in self.made:
                self.keep("", list(op.operands))
                self.made.append(op)
        if name:
            self.names[name.partition("__")[0]] = made
        return select(made, name)

    def abandon(self) -> None:
        for op in self.made:
            set_operands(op, [])


Builder = Callable[[Draft], Any]


def _location(node: PatternNode | None, natives: Natives) -> Callable[[Draft], Location]:
    if node is None:
        return lambda draft: draft.location
    arguments = node.get("arguments", [])
    label = next((each["code"] for each in arguments if each["kind"] == "text"), None)
    parts = [builder(each, natives) for each in arguments if each["kind"] != "text"]

    def locate(draft: Draft) -> Location:
        found = [part(draft) for part in parts]
        places = [(each[0] if isinstance(each, tuple) else each) for each in found if each != ()]
        locations = [each if isinstance(each, Location) else each.location for each in places]
        if label is not None and not locations:
            return NameLoc(label)
        return fuse(locations, None if label is None else StringAttr(label))

    return locate


def _types(given: Any) -> list[Type]:
    return [each.type if isinstance(each, Value) else each for each in values_in(given)]


def _can_infer(spec: OpSpec) -> bool:
    derived = {rule.target for rule in spec.type_rules()}
    return spec.hook("infer_types") is not None or all(
        field.name in derived or (field.constraint is not None and field.constraint.buildable is not None)
        for field in spec.results
    )


def _result_types(node: PatternNode, spec: OpSpec, natives: Natives) -> Callable[[Draft, Names], list[Type] | None]:
    """As in MLIR: what `returnType` says, or what a trait does, or those of the replaced results. None infers them."""
    stated = next((each for each in node.get("arguments", ()) if each["kind"] == "returnType"), None)
    if stated is not None:
        parts = [builder(each, natives) for each in stated.get("arguments", ())]
        return lambda draft, given: _types([part(draft) for part in parts])
    first = next(filter(None, node.get("fields", ())), "")
    if first and "FirstAttrDerivedResultType" in spec.trait_by_name:
        return lambda draft, given: [
            given[first].value if isinstance(given[first], TypeAttr) else given[first].type for _ in spec.results
        ]
    is_same = "SameOperandsAndResultType" in spec.trait_by_name and _can_infer(spec)
    if "replaces" in node and "__" not in node.get("name", "") and not is_same:
        indices = range(node["replaces"], node["replaces"] + node["returns"])
        return lambda draft, given: _types([result_field(draft.root, index) for index in indices])
    if not _can_infer(spec):
        reason = f"the result types of '{spec.name}' need a `returnType`, or that op's hook 'infer_types'"
        natives.gaps.append(Gap(SYNTAX, reason, ""))
    return lambda draft, given: None


def _op(node: PatternNode, natives: Natives) -> Builder:
    spec, arguments = natives.spec(node), node.get("arguments", [])
    parts = [builder(each, natives) for each in arguments if each["kind"] not in ("location", "returnType")]
    locate = _location(next((each for each in arguments if each["kind"] == "location"), None), natives)
    if spec is None:
        return lambda draft: None
    result_types = _result_types(node, spec, natives)

    def build(draft: Draft) -> Any:
        given: Names = {}
        operands = iter(spec.operands)
        for name, part in zip(node.get("fields", ()), parts, strict=True):
            if name:
                given[name] = spec.properties[spec.property_index[name]].constraint.wrap(part(draft))
                continue
            field, values = next(operands), values_in(part(draft))
            if field.arity != VARIADIC and not (field.arity == SINGLE) <= len(values) <= 1:
                raise TypeError(f"'{field.name}' of '{spec.name}' takes one value, not {len(values)}")
            given[field.name] = values if field.arity == VARIADIC else next(iter(values), None)
        location = locate(draft)
        op = new_op(spec, location, 0)
        construct(op, spec, given, {"location": location, "result_types": result_types(draft, given)})
        return draft.keep(node.get("name", ""), op)

    return build


def _native(node: PatternNode, natives: Natives) -> Builder:
    arguments = node.get("arguments", [])
    parts = [builder(each, natives) for each in arguments if each["kind"] != "location"]
    locate = _location(next((each for each in arguments if each["kind"] == "location"), None), natives)
    function = natives.function(node)

    def build(draft: Draft) -> Any:
        subject = look_up(draft.names, node["subject"]) if "subject" in node else None
        return draft.keep(node.get("name", ""), function(subject, [part(draft) for part in parts], locate(draft)))

    return build


def builder(node: PatternNode, natives: Natives) -> Builder:
    if node["kind"] == "op":
        return _op(node, natives)
    if node["kind"] == "name":
        return lambda draft: look_up(draft.names, node["name"])
    if "code" in node:
        return _native(node, natives)
    parts = [builder(each, natives) for each in node.get("arguments", ())]
    return lambda draft: draft.keep(node.get("name", ""), tuple(values_in([part(draft) for part in parts])))
