"""The metadata that an op keeps in builtin attributes, as nodes again. See `dialects/llvm/kept.py`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import kept
from brogue.ir.attributes import (
    UNIT,
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from brogue.ir.core import Operation, position_of
from brogue.ir.locations import Location
from brogue.ir.term import Attribute
from brogue.ir.types import I1, VectorType
from brogue.support.diagnostics import Error, emit
from brogue.targets.llvm_ir.constants import ZERO, ConstantWriter, filler, from_attribute
from brogue.targets.llvm_ir.loops import Loops
from brogue.targets.llvm_ir.metadata import metadata_name, string
from brogue.targets.llvm_ir.spelling import quote
from brogue.targets.llvm_ir.type_names import braced

_WORDS: Final = r"[-\w |:,]*"
_KEYWORDS: Final = rf"{_WORDS}(?:\({_WORDS}\){_WORDS})*"
_CASTS: Final = ("trunc", "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast")


class _MissingNode(Error):
    """An id has no row in the module's table, as when an op has come from another module."""


def keywords(text: object) -> str:
    """Text that is written without quotes, and so must be nothing else."""
    text = text.value if isinstance(text, StringAttr) else text
    if not isinstance(text, str) or not re.fullmatch(_KEYWORDS, text, re.ASCII):
        raise Error(f"expected keywords of LLVM IR, but got {text}")
    return text


def _label(value: Attribute | None, label: str) -> Attribute | None:
    """What is in `{label = ...}`."""
    return value.get(label) if isinstance(value, DictionaryAttr) and len(value.entries) == 1 else None


def elements(value: Attribute | None) -> Sequence[Attribute]:
    if not isinstance(value, ArrayAttr):
        raise Error(f"expected an array in the kept metadata, but got {value}")
    return value.elements


class KeptWriter:
    def __init__(self, loops: Loops, constants: ConstantWriter, pointer: Callable[[str], str]) -> None:
        """`pointer` gives the address of a symbol, with its type."""
        self._loops = loops
        self._debug = loops.debug
        self._metadata = loops.metadata
        self._constants = constants
        self._pointer = pointer
        self._texts: dict[Attribute, str] = {UNIT: "null"}
        self._loop_ids: dict[tuple[Attribute, object], str] = {}

    def write_table(self, module: Operation) -> None:
        table = module.get_attribute(kept.NODES)
        rows = [elements(row) for row in elements(table)] if table is not None else []
        for row in rows:
            if len(row) not in (2, 3) or not isinstance(row[0], DistinctAttr):
                raise Error(f"a row of '{kept.NODES}' has an id, a node, and perhaps a debug attribute")
            name = self._texts[row[0]] = self._metadata.reserve()
            if len(row) == 3:
                self._debug.adopt(row[2], name)
        for id, node, *_ in rows:
            inner = _label(node, "distinct")
            text = self._content(node) if inner is None else f"distinct {self._content(inner)}"
            self._metadata.define(self._texts[id], text)

    def attachments(self, op: Operation) -> list[str]:
        """Each as `!name !0`."""
        attached = []
        for name, value in kept.metadata_of(op).items():
            several = _label(value, "several")
            try:
                for each in [value] if several is None else elements(several):
                    node = self._loop(op, each) if name == "llvm.loop" else self.node(each)
                    attached.append(f"!{metadata_name(name)} {node}")
            except _MissingNode:
                emit("warning", f"dropped !{name}, whose node is not in this module's '{kept.NODES}'", position_of(op))
        return attached

    def _loop(self, op: Operation, id: Attribute) -> str:
        """The id holds the hints that the annotation cannot."""
        annotation = getattr(op, "loop_annotation", None)
        if (id, annotation) not in self._loop_ids:
            hints = elements(id.referenced if isinstance(id, DistinctAttr) else id)
            names = [getattr(hint[0], "value", "") for hint in hints if isinstance(hint, ArrayAttr) and len(hint)]
            own = [] if annotation is None else self._loops.operands(annotation, names)
            rest = [text for text in map(self.text, hints) if text != "null"]
            self._loop_ids[id, annotation] = self._metadata.identity(*own, *rest)
        return self._loop_ids[id, annotation]

    def node(self, value: Attribute) -> str:
        text = self.text(value)
        if not text.startswith("!") or text.startswith('!"'):
            raise Error(f"expected a node of metadata, but got {value}")
        return text

    def text(self, value: Attribute) -> str:
        """As an item of a tuple."""
        text = self._texts.get(value)
        if text is None:
            text = self._texts[value] = self._text(value)
        return text

    def _text(self, value: Attribute) -> str:
        metadata = self._metadata
        if isinstance(value, StringAttr):
            return string(value.value)
        if isinstance(value, ArrayAttr):
            return metadata.node(self._content(value))
        if isinstance(value, DistinctAttr):
            if value.referenced is UNIT:
                raise _MissingNode(f"metadata refers to a node that is not in this module's '{kept.NODES}'")
            return metadata.define(metadata.reserve(), f"distinct {self._content(value.referenced)}")
        if isinstance(value, DictionaryAttr) and "node" in value.entries:
            return self._content(value)
        if isinstance(value, SymbolRefAttr | IntegerAttr | FloatAttr | TypeAttr | DictionaryAttr):
            return self._constant(value)
        if isinstance(value, Location):
            return self._debug.location(value, None) or "null"
        return self._debug.node(value) if isinstance(value, llvm.DINode) else metadata.of(value)

    def _content(self, node: Attribute) -> str:
        if not isinstance(node, DictionaryAttr):
            return f"!{{{', '.join([self.text(item) for item in elements(node)])}}}"
        fields = []
        for name, value in node.entries.items():
            if name == "items":
                fields += [self._field(item) for item in elements(value)]
            elif name == "operands":  # of a `GenericDINode`
                fields.append(f"operands: {self._content(value)[1:]}")
            elif name != "node":
                fields.append(f"{name if name.isalnum() else keywords(name)}: {self._field(value)}")
        return f"!{keywords(node.get('node'))}({', '.join(fields)})"

    def _field(self, value: Attribute) -> str:
        if isinstance(value, IntegerAttr):
            return str(value) if value.type is I1 else str(value.value)
        if isinstance(value, StringAttr):
            return quote(value.value)
        word = _label(value, "word")
        return self.text(_label(value, "value") or value) if word is None else keywords(word)

    def _constant(self, value: Attribute) -> str:
        """With its type."""
        types = self._constants.types
        if isinstance(value, SymbolRefAttr):
            return self._pointer(value.root)
        if isinstance(value, IntegerAttr | FloatAttr):
            return self._constants.typed(from_attribute(value, value.type))
        if isinstance(value, TypeAttr):
            return f"{types[value.value]} poison"
        if not isinstance(value, DictionaryAttr) or not isinstance(type := value.get("type"), TypeAttr):
            raise Error(f"{value} cannot be written as metadata")
        return f"{types[type.value]} {self._form(keywords(value.get('form')), type.value, value.get('operands'))}"

    def _form(self, form: str, type: Any, operands: Attribute | None) -> str:
        constants = self._constants
        if operands is None:
            return constants.text(filler(type, ZERO)) if form == "zero" else form
        if isinstance(operands, StringAttr):
            return f"c{quote(operands.value)}"
        parts = [self._constant(each) for each in elements(operands)]
        if form.startswith("getelementptr") and parts:
            parts[0] = parts[0].removesuffix(" poison")  # it is a type
        inside = ", ".join(parts)
        if form in ("dso_local_equivalent", "no_cfi"):
            return f"{form} @{inside.partition('@')[2]}"
        if form != "aggregate":
            return f"{form} ({inside} to {constants.types[type]})" if form in _CASTS else f"{form} ({inside})"
        if isinstance(type, llvm.StructType):
            return braced(type, inside)
        return f"<{inside}>" if isinstance(type, VectorType) else f"[{inside}]"
