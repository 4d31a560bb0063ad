"""Any metadata, in builtin attributes. `targets/llvm_ir/kept.py` does the reverse.

Attributes are trees, and metadata is a graph. So a small tuple is spelled out where it is used, and any other node gets
an id, which a row of the module's table defines.
"""

from __future__ import annotations

from typing import Any, Final

from brogue.frontends.llvm_ir.constants import number_attr, symbol_name
from brogue.frontends.llvm_ir.debug_info import DebugInfoBuilder
from brogue.frontends.llvm_ir.keywords import MetadataString, Word
from brogue.frontends.llvm_ir.syntax import Node, Operand
from brogue.ir.attributes import (
    UNIT,
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    bool_attr,
)
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.support.integers import format_decimal

_SPELLED_OUT: Final = ("DIExpression", "DIAssignID")  # they refer to no other node
_DEEPEST: Final = 16
_MOST_ITEMS: Final = 4096  # of a tuple that is spelled out, with those of the tuples in it


def labelled(label: str, value: Attribute) -> DictionaryAttr:
    return DictionaryAttr({label: value})


def _constant(constant: Operand) -> Attribute:
    kind, value = constant.kind, constant.value
    if kind == "number":
        return number_attr(constant)
    if kind == "global":
        return SymbolRefAttr(symbol_name(value))
    if kind == "poison":
        return TypeAttr(constant.type)
    parts: dict[str, Attribute] = {"type": TypeAttr(constant.type), "form": StringAttr(kind)}
    if kind == "string":
        parts["operands"] = StringAttr(value)
    elif kind in ("aggregate", "splat"):
        parts["operands"] = ArrayAttr([_constant(each) for each in (value if kind == "aggregate" else [value])])
    elif kind in ("dso_local_equivalent", "no_cfi"):
        parts["operands"] = ArrayAttr([SymbolRefAttr(symbol_name(value))])
    elif kind == "expression" and "mask" not in value.details:
        pointee = [TypeAttr(value.details["elem_type"])] if "elem_type" in value.details else []
        parts["form"] = StringAttr(" ".join([value.opcode, *sorted(value.flags, key=lambda flag: "(" in flag)]))
        parts["operands"] = ArrayAttr([*pointee, *map(_constant, value.operands)])
    elif kind not in ("zero", "undef", "none"):
        raise Error(f"metadata cannot hold this {kind} value")
    return DictionaryAttr(parts)


class KeptBuilder:
    def __init__(self, debug: DebugInfoBuilder) -> None:
        self._debug = debug
        self._made: dict[Node, Attribute] = {}
        self._sizes: dict[Node, int] = {}
        self._open: set[Node] = set()
        self._tabled: list[Node] = []

    def of(self, item: Any) -> Attribute:
        if isinstance(item, Node):
            return self._made.get(item) or self._node(item)
        if isinstance(item, Attribute):
            return item
        if isinstance(item, Operand):
            return _constant(item)
        return StringAttr(str(item)) if isinstance(item, str) else UNIT

    def _node(self, node: Node) -> Attribute:
        if node.kind == "DILocation":
            return self._debug.location(node)
        if (node.kind and node.kind not in _SPELLED_OUT) or node in self._open or len(self._open) > _DEEPEST:
            return self._id(node)
        self._open.add(node)
        content = self._content(node)
        self._open.remove(node)
        size = len(node.items) + sum(self._sizes.get(item, 0) for item in node.items)
        if node in self._made or size > _MOST_ITEMS:
            return self._id(node)
        self._sizes[node] = size
        made = self._made[node] = DistinctAttr(content) if node.distinct else content
        return made

    def _id(self, node: Node) -> Attribute:
        if node not in self._made:
            self._made[node] = DistinctAttr(UNIT)
            self._tabled.append(node)
            self._debug.is_partial |= bool(node.kind)
        return self._made[node]

    def _content(self, node: Node) -> Attribute:
        if not node.kind:
            return ArrayAttr([self.of(item) for item in node.items])
        fields = {name: self._field(value) for name, value in node.fields.items()}
        if node.items:
            fields["items"] = ArrayAttr([self._field(item) for item in node.items])
        return DictionaryAttr(fields | {"node": StringAttr(node.kind)})

    def _field(self, value: Any) -> Attribute:
        if isinstance(value, bool):
            return bool_attr(value)
        if isinstance(value, int):
            fits = -(1 << 63) <= value < 1 << 63
            return IntegerAttr(value) if fits else labelled("word", StringAttr(format_decimal(value)))
        if isinstance(value, Word):
            return labelled("word", StringAttr(str(value)))
        return labelled("value", self.of(value)) if isinstance(value, Operand | MetadataString) else self.of(value)

    def table(self) -> ArrayAttr | None:
        """The rows for all ids so far, and for the debug information if its attributes leave something out."""
        debug = self._debug
        for node in list(debug.shown) if debug.is_partial else ():
            self.of(node)
        defined = []
        for node in self._tabled:  # it grows meanwhile
            content = self._content(node)
            defined.append((node, labelled("distinct", content) if node.distinct else content))
        shown = debug.shown
        rows = [[self._made[node], content, *([shown[node]] if node in shown else [])] for node, content in defined]
        return ArrayAttr([ArrayAttr(row) for row in rows]) if rows else None
