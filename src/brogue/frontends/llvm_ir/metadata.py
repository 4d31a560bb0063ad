"""Metadata on instructions, functions and globals, as attributes of their ops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from brogue.dialects.llvm import kept
from brogue.dialects.llvm import metadata as md
from brogue.dialects.llvm.attributes import DereferenceableAttr, VecTypeHintAttr
from brogue.dialects.llvm.debug_info import DIGlobalVariableExpressionAttr
from brogue.frontends.llvm_ir.debug_info import DebugInfoBuilder
from brogue.frontends.llvm_ir.kept import KeptBuilder, labelled
from brogue.frontends.llvm_ir.loops import LoopBuilder
from brogue.frontends.llvm_ir.report import Report
from brogue.frontends.llvm_ir.syntax import Attachments, Node, Operand
from brogue.ir.attributes import (
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
    UnitAttr,
)
from brogue.ir.core import Operation
from brogue.ir.elements import i32_array
from brogue.ir.term import Attribute
from brogue.ir.types import I32, IntegerType
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed
from brogue.support.limits import is_too_deep, nesting_message


class Misshapen(Exception):
    """Metadata is not of the form that its attribute needs."""


def integer(item: object) -> int:
    if not (isinstance(item, Operand) and item.kind == "number" and isinstance(item.type, IntegerType)):
        raise Misshapen
    number: int = item.value
    return number


def items(node: object) -> list[Any]:
    if not isinstance(node, Node) or node.kind:
        raise Misshapen
    return node.items


def _words(numbers: list[Any]) -> Attribute:
    return i32_array([to_signed(integer(item), 32) for item in numbers])


def _single(node: Node) -> Any:
    if len(node.items) != 1:
        raise Misshapen
    return node.items[0]


def _profile(node: Node, op: Operation) -> tuple[str, Attribute]:
    match node.items:
        case ["function_entry_count", count]:
            return "function_entry_count", IntegerAttr(integer(count))
        case ["branch_weights", "expected", *weights] | ["branch_weights", *weights]:
            if len(weights) == len(op.successors):
                return "branch_weights", _words(weights)
    raise Misshapen


def _vector_hint(node: Node) -> Attribute:
    match node.items:
        case [Operand(type=type), signed]:
            return VecTypeHintAttr(TypeAttr(type), bool(integer(signed)))
    raise Misshapen


def _relaxations(node: Node, is_outermost: bool = True) -> Attribute:
    match node.items:
        case [str(prefix), str(suffix)]:
            return md.MMRATagAttr(prefix, suffix)
        case tags if is_outermost and all(isinstance(tag, Node) for tag in tags):
            return ArrayAttr([_relaxations(tag, False) for tag in tags])
    raise Misshapen


class MetadataBuilder:
    def __init__(self, report: Report, keep: bool) -> None:
        self.keep = keep
        self.debug = DebugInfoBuilder(report)
        self.kept = KeptBuilder(self.debug)
        self._report = report
        self._loops = LoopBuilder(self.debug, self._access_groups)
        self._annotations: set[Attribute | None] = {None}
        self._globals: list[tuple[Operation, list[Node]]] = []
        self._made: dict[tuple[str, Node], Any] = {}
        self._tags: dict[Node, Attribute] = {}
        self._open: set[tuple[str, Node]] = set()
        # By the name of an attachment: that of the property, and how to make its value.
        self._readers: dict[str, tuple[str, Callable[[Node], Attribute | None]]] = {
            "tbaa": ("tbaa", self._tbaa_tags),
            "llvm.access.group": ("access_groups", lambda node: ArrayAttr(self._access_groups(node))),
            "alias.scope": ("alias_scopes", self.scopes),
            "noalias": ("noalias_scopes", self.scopes),
            "nontemporal": ("nontemporal", lambda node: UnitAttr()),
            "invariant.load": ("invariant", lambda node: UnitAttr()),
            "invariant.group": ("invariantGroup", lambda node: UnitAttr()),
            "dereferenceable": ("dereferenceable", lambda node: DereferenceableAttr(integer(_single(node)))),
            "dereferenceable_or_null": ("dereferenceable", lambda n: DereferenceableAttr(integer(_single(n)), True)),
            "vec_type_hint": ("vec_type_hint", _vector_hint),
            "work_group_size_hint": ("work_group_size_hint", lambda node: _words(node.items)),
            "reqd_work_group_size": ("reqd_work_group_size", lambda node: _words(node.items)),
            "intel_reqd_sub_group_size": ("intel_reqd_sub_group_size", lambda n: IntegerAttr(integer(_single(n)), I32)),
        }

    def attach(self, op: Operation, attachments: Attachments, at: int) -> None:
        """All but `!dbg`, which is the op's location, or is read by `describe_global`."""
        rest: list[tuple[str, Any]] = []
        for name, node in attachments:
            try:
                if name == "llvm.loop":
                    self._attach_loop(op, node, rest)
                elif name != "dbg":
                    op.set_attribute(*self._property(op, name, node))
            except Misshapen:
                rest.append((name, node))
        if rest:
            self.keep_or_drop(op, rest, "metadata", at)

    def _attach_loop(self, op: Operation, node: Node, rest: list[tuple[str, Any]]) -> None:
        if "loop_annotation" in op.spec.property_index:
            annotation, id = self._once(self._loop, node)
            op.set_attribute("loop_annotation", annotation)
        else:
            id = self._once(self._bare_loop, node)
        if id is not None:
            rest.append(("llvm.loop", id))

    def _property(self, op: Operation, name: str, node: Node) -> tuple[str, Attribute | None]:
        properties = op.spec.property_index
        if name == "mmra":
            return "llvm.mmra", _relaxations(node)
        if name == "prof":
            key, value = _profile(node, op)
            if key in properties:
                if node.items[1] == "expected":
                    kept.set_flags(op, [*kept.flags_of(op), "expected"])
                return key, value
        elif name in self._readers and self._readers[name][0] in properties:
            key, read = self._readers[name]
            return key, read(node)
        raise Misshapen

    def keep_or_drop(self, op: Operation, attached: list[tuple[str, Any]], category: str, at: int) -> None:
        values: dict[str, list[Attribute]] = {}
        for name, node in attached:
            # SPIR-V's metadata is no hint: it says how a kernel rounds and saturates.
            if self.keep or name.startswith("spirv."):
                values.setdefault(name, []).append(self._kept_form(name, node))
            else:
                self._report.drop(category, f"!{name}", at)
        for name, each in values.items():
            _keep(op, name, each)

    def _kept_form(self, name: str, node: Any) -> Attribute:
        """Scopes, groups and tags must be the same nodes as those in other ops' properties."""
        try:
            if name in ("alias.scope", "noalias"):
                return self.scopes(node)
            if name == "llvm.access.group":
                groups = self._access_groups(node)
                return ArrayAttr(groups) if node.items else groups[0]
            if name == "tbaa":
                return self.kept.of(self._once(self._tbaa_tag, node))
            if name == "tbaa.struct":
                parts = [self._once(self._tbaa_tag, each) if isinstance(each, Node) else each for each in items(node)]
                return ArrayAttr([self.kept.of(part) for part in parts])
        except Misshapen:
            pass
        return self.kept.of(node)

    def describe_global(self, op: Operation, attachments: Attachments) -> None:
        nodes = [node for name, node in attachments if name == "dbg"]
        if nodes:
            shown = [
                each for each in map(self.debug.translate, nodes) if isinstance(each, DIGlobalVariableExpressionAttr)
            ]
            op.set_attribute("dbg_exprs", ArrayAttr(shown) if shown else None)
            self._globals.append((op, nodes))

    def finish(self, module: Operation, units: Node | None) -> None:
        """Keep the debug information whole, unless the ops already hold all of it."""
        debug = self.debug
        described = {node for _, nodes in self._globals for node in nodes}
        for unit in () if units is None else units.items:
            listed = getattr(unit.fields.get("globals"), "items", ())
            debug.is_partial |= not debug.has_translated(unit) or not described.issuperset(listed)
            debug.show(unit)
        if debug.is_partial:
            for op, nodes in self._globals:
                _keep(op, "dbg", [self.kept.of(node) for node in nodes])
            if units is not None:
                _keep(module, "llvm.dbg.cu", [ArrayAttr([self.kept.of(unit) for unit in units.items])])
        module.set_attribute(kept.NODES, self.kept.table())

    def _once(self, make: Callable[[Node], Any], node: Any) -> Any:
        """`make(node)`, remembered; a node that contains itself is misshapen."""
        items(node)
        key = make.__name__, node
        if key not in self._made:
            if key in self._open:
                raise Misshapen
            if is_too_deep(2 * len(self._open)):
                raise Error(nesting_message())
            self._open.add(key)
            try:
                self._made[key] = make(node)
            finally:
                self._open.remove(key)
        return self._made[key]

    def _tbaa_tags(self, node: Node) -> Attribute:
        """Most loads and stores ask."""
        tags = self._tags.get(node)
        if tags is None:
            tags = self._tags[node] = ArrayAttr([self._once(self._tbaa_tag, node)])
        return tags

    def _loop(self, node: Node) -> tuple[Attribute | None, Attribute | None]:
        """The annotation, and an id unless that alone tells this loop from the others and holds all its hints."""
        rest: list[Any] = []
        annotation = self._loops.annotation(node.items[1:], rest)
        needs_id = bool(rest) or annotation in self._annotations
        self._annotations.add(annotation)
        return annotation, self._loop_id(rest) if needs_id else None

    def _bare_loop(self, node: Node) -> Attribute:
        return self._loop_id(node.items[1:])

    def _loop_id(self, hints: list[Any]) -> Attribute:
        return DistinctAttr(ArrayAttr([self._hint(hint, 0) for hint in hints]))

    def _hint(self, hint: Any, depth: int) -> Attribute:
        """It may name access groups, also in the hints of a loop that will follow from this one."""
        match hint:
            case Node(items=["llvm.loop.parallel_accesses" as name, *groups]):
                return ArrayAttr([StringAttr(name), *[each for node in groups for each in self._access_groups(node)]])
            case Node(items=[str(name), *hints]) if "followup" in name and depth < 2:
                return ArrayAttr([StringAttr(name), *[self._hint(each, depth + 1) for each in hints]])
        return self.kept.of(hint)

    def _tbaa_type(self, node: Node) -> md.TBAANode:
        match node.items:
            case [str(name)]:
                return md.TBAARootAttr(name)
            case [] | [_]:
                return md.TBAARootAttr()
            case [str(name), *rest]:
                offsets = [*map(integer, rest[1::2]), 0]
                types = [self._once(self._tbaa_type, member) for member in rest[::2]]
                return md.TBAATypeAttr(name, list(map(md.TBAAMemberAttr, types, offsets)))
        raise Misshapen

    def _tbaa_tag(self, node: Node) -> Attribute:
        match node.items:
            case [Node() as base, Node() as access, offset, *constant] if len(constant) <= 1:
                base, access = self._once(self._tbaa_type, base), self._once(self._tbaa_type, access)
                if isinstance(base, md.TBAATypeAttr) and isinstance(access, md.TBAATypeAttr):
                    return md.TBAATagAttr(base, access, integer(offset), any(map(integer, constant)))
        raise Misshapen

    def _access_group(self, node: Node) -> Attribute:
        if node.items:
            raise Misshapen
        return md.AccessGroupAttr(DistinctAttr(UnitAttr()))

    def _access_groups(self, node: Node) -> list[Attribute]:
        return [self._once(self._access_group, group) for group in items(node) or [node]]

    def scopes(self, node: Any) -> ArrayAttr:
        return ArrayAttr([self._once(self._scope, scope) for scope in items(node)])

    def _scope(self, node: Node) -> Attribute:
        match node.items:
            case [id, domain] | [id, domain, str()]:
                return md.AliasScopeAttr(_identity(id), self._once(self._domain, domain), *node.items[2:])
        raise Misshapen

    def _domain(self, node: Node) -> Attribute:
        match node.items:
            case [id] | [id, str()]:
                return md.AliasScopeDomainAttr(_identity(id), *node.items[1:])
        raise Misshapen


def _keep(op: Operation, name: str, values: list[Attribute]) -> None:
    """A symbol may have several attachments of one name."""
    value = values[0] if len(values) == 1 else labelled("several", ArrayAttr(values))
    op.set_attribute(kept.METADATA, DictionaryAttr(kept.metadata_of(op) | {name: value}))


def _identity(item: object) -> Attribute:
    """A scope or a domain begins with its name, or with itself."""
    return StringAttr(item) if isinstance(item, str) else DistinctAttr(UnitAttr())
