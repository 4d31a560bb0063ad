"""The numbered nodes at the end of a module, and the optimisation hints among them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from brogue.dialects import llvm
from brogue.ir.attributes import ArrayAttr, StringAttr
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.support.output import encode
from brogue.targets.llvm_ir.spelling import quote


def string(text: str) -> str:
    return f"!{quote(text)}"


def metadata_name(name: str) -> str:
    """What follows the `!` of an attachment or of named metadata."""
    if not name:
        raise Error("metadata must have a name")
    return re.sub(rb"^[0-9]|[^-\w$.]", lambda match: b"\\%02X" % match[0][0], encode(name)).decode()


class Metadata:
    """Each method that makes a node returns its name, such as `!3`."""

    def __init__(self) -> None:
        self.named: dict[str, list[str]] = {}
        self._nodes: dict[str, str] = {}
        self._by_text: dict[str, str] = {}
        self._by_attribute: dict[Attribute, str] = {}

    def reserve(self) -> str:
        """A name to `define` later, so that a node can be inside itself."""
        name = f"!{len(self._nodes)}"
        self._nodes[name] = ""
        return name

    def define(self, name: str, text: str) -> str:
        self._nodes[name] = text
        return name

    def node(self, text: str) -> str:
        name = self._by_text.get(text)
        if name is None:
            name = self._by_text[text] = self.define(self.reserve(), text)
        return name

    def tuple(self, *operands: str) -> str:
        return self.node(f"!{{{', '.join(operands)}}}")

    def distinct(self, *operands: str) -> str:
        return self.define(self.reserve(), f"distinct !{{{', '.join(operands)}}}")

    def identity(self, *operands: str) -> str:
        """A node whose first operand is itself."""
        name = self.reserve()
        return self.define(name, f"distinct !{{{', '.join([name, *operands])}}}")

    def add_named(self, name: str, *nodes: str) -> None:
        self.named.setdefault(name, []).extend(nodes)

    def lines(self) -> list[str]:
        named = [f"!{metadata_name(name)} = !{{{', '.join(nodes)}}}" for name, nodes in self.named.items()]
        return named + [f"{name} = {text}" for name, text in self._nodes.items()]

    def of(self, attribute: Attribute) -> str:
        """The node for a scope, a group or a tag."""
        name = self._by_attribute.get(attribute)
        if name is None:
            name = self._by_attribute[attribute] = self._translate(attribute)
        return name

    def list_of(self, attributes: Iterable[Attribute]) -> str:
        return self.tuple(*[self.of(each) for each in attributes])

    def one_or_list_of(self, attributes: Sequence[Attribute]) -> str:
        return self.of(attributes[0]) if len(attributes) == 1 else self.list_of(attributes)

    def _translate(self, attribute: Attribute) -> str:
        match attribute:
            case llvm.AliasScopeDomainAttr():
                return self._scope(attribute)
            case llvm.AliasScopeAttr():
                return self._scope(attribute, self.of(attribute.domain))
            case llvm.AccessGroupAttr():
                return self.distinct()
            case llvm.TBAARootAttr():
                return self.identity() if attribute.id is None else self.tuple(string(attribute.id))
            case llvm.TBAATypeAttr():
                members = [f"{self.of(member.type_desc)}, i64 {member.offset}" for member in attribute.members]
                return self.tuple(string(attribute.id), *members)
            case llvm.TBAATagAttr():
                types = self.of(attribute.base_type), self.of(attribute.access_type)
                return self.tuple(*types, f"i64 {attribute.offset}", *["i64 1"] * attribute.constant)
        raise Error(f"{attribute} cannot be written as metadata")

    def _scope(self, scope: Any, *domain: str) -> str:
        rest = [*domain, *([] if scope.description is None else [string(scope.description)])]
        return self.tuple(string(scope.id.value), *rest) if isinstance(scope.id, StringAttr) else self.identity(*rest)

    def relaxations(self, value: Attribute) -> str | None:
        """The node for an `llvm.mmra` attribute."""
        tags: Any = value.elements if isinstance(value, ArrayAttr) else (value,)
        if not all(isinstance(tag, llvm.MMRATagAttr) for tag in tags):
            raise Error("llvm.mmra is something other than an MMRA tag or an array of them")
        nodes = [self.tuple(string(tag.prefix), string(tag.suffix)) for tag in tags]
        if not nodes:
            return None
        return nodes[0] if len(nodes) == 1 else self.tuple(*nodes)
