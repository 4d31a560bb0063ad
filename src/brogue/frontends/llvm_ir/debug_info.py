"""Debug information: LLVM's graph of nodes, as the dialect's trees of attributes.

Those show only a part of most graphs. Then `kept` puts the whole graph in the module's table, where each node that an
op refers to stands beside the attribute that shows it.
"""

from __future__ import annotations

from collections import Counter
from functools import cache
from typing import Any, Final

from brogue.declare.parameters import ArrayKind, EnumKind, IntegerKind, Parameter
from brogue.dialects.llvm import debug_info as di
from brogue.dialects.llvm import dwarf
from brogue.frontends.llvm_ir.keywords import Word
from brogue.frontends.llvm_ir.lexer import integer_of
from brogue.frontends.llvm_ir.report import Report
from brogue.frontends.llvm_ir.syntax import Node, Operand
from brogue.ir.attributes import DictionaryAttr, DistinctAttr, IntegerAttr, UnitAttr
from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, FileLoc, FusedLoc, Location
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.support.limits import is_too_deep, nesting_message

_KINDS: Final = frozenset(
    """DIFile DICompileUnit DIBasicType DICompositeType DIDerivedType DIStringType DISubroutineType DISubprogram
    DILexicalBlock DILexicalBlockFile DILocalVariable DIGlobalVariable DIGlobalVariableExpression DILabel DIModule
    DINamespace DIImportedEntity DISubrange DIGenericSubrange DICommonBlock""".split()
)
# LLVM's names of fields, where they are not the dialect's.
_SPELLINGS: Final = {
    "sourceLanguage": "language",
    "sizeInBits": "size",
    "alignInBits": "align",
    "offsetInBits": "offset",
    "stringLengthExp": "stringLengthExpression",
    "stringLocationExp": "stringLocationExpression",
    "callingConvention": "cc",
    "compileUnit": "unit",
    "subprogramFlags": "spFlags",
    "isLocalToUnit": "isLocal",
    "isDefined": "isDefinition",
    "decl": "declaration",
}
# What the text means by leaving out a field that the dialect requires, or has another default for.
_DEFAULTS: Final[dict[str, dict[str, Any]]] = {
    "DIFile": {"name": "", "directory": ""},
    "DICompileUnit": {"is_optimized": False, "emission_kind": "None"},
    "DIBasicType": {"tag": "DW_TAG_base_type", "name": ""},
    "DIStringType": {"tag": "DW_TAG_string_type", "name": ""},
    "DILexicalBlockFile": {"discriminator": 0},
    "DIGlobalVariable": {"line": 0, "is_defined": True},
    "DINamespace": {"export_symbols": False},
    "DICommonBlock": {"name": ""},
}
_RECURSIVE: Final = ("DICompositeType", "DISubprogram")
_BOUNDS: Final = ("DISubrange", "DIGenericSubrange")
_ESSENTIAL: Final = frozenset(
    [
        ("DIDerivedType", "baseType"),
        ("DISubroutineType", "types"),
    ]
)
"""Without these, a node would say something false, so it goes when they go."""
_LOCAL: Final = ("DILexicalBlock", "DILexicalBlockFile", "DILocalVariable", "DILabel")
_PLACE_FIELDS: Final = ("scope", "file", "line", "name", "arg", "discriminator")
_DEEPEST_TYPES: Final = 32

_MOST_EXPANSIONS: Final = 4
"""A type in a cycle has one form for each way into the cycle, which may be exponentially many. After this many,
other types refer to a declaration of it, which a debugger resolves by name."""


@cache
def _fields(kind: str) -> dict[str, Parameter]:
    """By LLVM's names, in the dialect's order."""
    parameters = getattr(di, f"{kind}Attr").SPEC.parameters.values()
    spellings = {"name": "filename"} if kind == "DIFile" else _SPELLINGS
    return {spellings.get(each.name, each.name): each for each in parameters}


def _keyword(kind: EnumKind, value: Word | int) -> Any:
    enum = kind.enum
    if isinstance(value, int):
        return enum.to_python(value & enum.mask) if hasattr(enum, "mask") else enum.to_text(value) or None
    words = [word.removeprefix("DIFlag").removeprefix("DISPFlag") for word in value.split("|")]
    if not enum.is_bits:
        return {"FullDebug": "Full", "NoDebug": "None"}.get(words[0], words[0])
    number = 0
    for word in words:
        number |= enum.cases.get(word) or integer_of(word) or 0
    return _keyword(kind, number)


class DebugInfoBuilder:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._ids: dict[tuple[Node, str], DistinctAttr] = {}
        self._locations: dict[Node, Location] = {}
        # Types and subprograms being translated, to their levels. A result that refers to some of them (the bits of
        # `_uses`) is valid only until the innermost of those is done.
        self._open: dict[Node, int] = {}
        self._expiring: list[list[Node]] = []
        self._uses = 0
        self._done: dict[Node, tuple[Attribute | None, int]] = {}
        self._entered: set[tuple[Node, int]] = set()
        self._expansions: Counter[Node] = Counter()
        self._open_types = 0
        self._twins: dict[tuple[object, ...], dict[Node, int]] = {}
        self.shown: dict[Node, Attribute] = {}  # what ops refer to
        self.is_partial = False  # whether the attributes leave anything out

    def show(self, node: Any) -> Any:
        """The attribute by which an op refers to a node, or None."""
        attribute = self.shown.get(node) or self.translate(node)
        if attribute is not None:
            self.shown[node] = attribute
        return attribute

    def has_translated(self, node: Node) -> bool:
        return node in self._done

    def location(self, node: Any) -> Location:
        chain: dict[Node, None] = {}
        while isinstance(node, Node) and node.kind == "DILocation" and node not in self._locations:
            if node in chain or is_too_deep(2 * len(chain)):
                raise self._report.error(nesting_message(), node.at)
            chain[node] = None
            node = node.fields.get("inlinedAt")
        location = self._locations.get(node)
        for node in reversed(chain):
            own = self._place(node.fields.get("scope"), node, self._particulars(node))
            location = self._locations[node] = own if location is None else CallSiteLoc(own, location)
        return UNKNOWN_LOCATION if location is None else location

    def function_location(self, subprogram: Node) -> Location:
        return self._place(subprogram, subprogram, {})

    def _particulars(self, location: Node) -> dict[str, Attribute]:
        """What a location has beside its place, its scope and its caller."""
        found: dict[str, Attribute] = {"distinct": DistinctAttr(UnitAttr())} if location.distinct else {}
        for name in ("atomGroup", "atomRank", "isImplicitCode"):
            value = location.fields.get(name)
            if value and isinstance(value, int):
                found[name] = IntegerAttr(int(value))
        self.is_partial |= bool(found)
        return found

    def _place(self, scope: object, node: Node, particulars: dict[str, Attribute]) -> Location:
        line, column = node.fields.get("line", 0), node.fields.get("column", 0)
        if not isinstance(scope, Node) or not all(isinstance(n, int) and 0 <= n < 1 << 32 for n in (line, column)):
            raise self._report.error("a location needs a scope, and numbers for its line and column", node.at)
        file = self.translate(scope.fields.get("file"))
        place: Location = FileLoc(file.name if isinstance(file, di.DIFileAttr) else "", line, column)
        attribute = self.show(scope)
        if attribute is None:
            self._report.drop("debug information", "the scope of a location", node.at)
            return place
        return FusedLoc([FusedLoc([place], DictionaryAttr(particulars)) if particulars else place], attribute)

    def translate(self, node: Any) -> Any:
        """None if the dialect cannot hold the node."""
        if not isinstance(node, Node):
            return None
        known = self._done.get(node)
        if known is not None:
            self._uses |= known[1]
            return known[0]
        if node in self._open:
            self._uses |= 1 << self._open[node]
            return getattr(di, f"{node.kind}Attr")(rec_id=self._id(node, "recursion"), is_rec_self=True)
        is_spent = self._expansions[node] >= _MOST_EXPANSIONS or self._open_types > _DEEPEST_TYPES
        if self._open_types and is_spent and node.kind == "DICompositeType" and "name" in node.fields:
            return self._declaration(node)
        visit = node, len(self._open)
        if visit in self._entered:  # a cycle with nothing in it that can refer to itself
            return None
        if is_too_deep(len(self._entered) + 1):
            raise self._report.error(nesting_message(), node.at)
        self._entered.add(visit)
        outer_uses, self._uses = self._uses, 0
        attribute = self._recursive(node) if node.kind in _RECURSIVE else self._make(node, self._values(node))
        self._entered.remove(visit)
        self._done[node] = attribute, self._uses
        if self._uses:
            self._expiring[self._uses.bit_length() - 1].append(node)
        self._uses |= outer_uses
        return attribute

    def _id(self, node: Node, purpose: str) -> DistinctAttr:
        return self._ids.setdefault((node, purpose), DistinctAttr(UnitAttr()))

    def _recursive(self, node: Node) -> Attribute | None:
        is_type = node.kind == "DICompositeType"
        self._expansions[node] += is_type
        self._open_types += is_type
        level = self._open[node] = len(self._open)
        self._expiring.append([])
        values = self._values(node)
        del self._open[node]
        self._open_types -= is_type
        for stale in self._expiring.pop():
            self._done.pop(stale, None)
        if self._uses >> level and values is not None:
            values["rec_id"] = self._id(node, "recursion")
        self._uses &= (1 << level) - 1
        return self._make(node, values)

    def _declaration(self, node: Node) -> Attribute | None:
        self.is_partial = True
        fields = {name: value for name, value in node.fields.items() if name in ("tag", "name", "file", "line", "size")}
        scope = node.fields.get("scope")
        fields["scope"] = scope if isinstance(scope, Node) and scope.kind == "DINamespace" else None
        return self._make(node, self._values(Node(node.at, node.kind, [], fields | {"flags": Word("DIFlagFwdDecl")})))

    def _values(self, node: Node) -> dict[str, Any] | None:
        if node.kind == "DIExpression":
            return self._expression(node)
        if node.kind not in _KINDS or self._is_static_member(node):
            return None
        values = dict(_DEFAULTS.get(node.kind, ()))
        parameters = _fields(node.kind)
        for name, given in node.fields.items():
            parameter = parameters.get(name)
            value = None if parameter is None or given is None else self._value(node, parameter, given)
            if parameter is not None and value is not None:
                values[parameter.field] = value
            elif given is not None and (node.kind, name) in _ESSENTIAL:
                return None
            elif (given and name != "globals") or name == "splitDebugInlining":
                self.is_partial = True
        if node.kind in _LOCAL and "scope" in values:
            values["scope"] = self._set_apart(node, values["scope"])
        if node.kind == "DICompileUnit" or (node.kind == "DISubprogram" and node.distinct):
            values["id"] = self._id(node, "identity")
        if node.kind in _BOUNDS and not values.keys() & {"count", "upper_bound"}:
            return None
        if values.get("tag") == "DW_TAG_array_type" and "base_type" not in values:
            return None
        return values

    def _set_apart(self, node: Node, scope: Attribute) -> Attribute:
        """Two blocks or variables may look alike, as in a macro. The later get a scope in between, with a number."""
        column = node.fields.get("column") if node.kind == "DILexicalBlock" else None
        twins = self._twins.setdefault((node.kind, column, *map(node.fields.get, _PLACE_FIELDS)), {})
        number = twins.setdefault(node, len(twins))
        if not number or not (node.distinct or self.is_partial) or not isinstance(scope, di.DILocalScope):
            return scope
        self.is_partial = True
        return di.DILexicalBlockFileAttr(scope, getattr(scope, "file", None), (1 << 32) - number)

    def _value(self, node: Node, parameter: Parameter, given: object) -> Any:
        kind = parameter.kind
        if isinstance(kind, ArrayKind):
            if not isinstance(given, Node):
                return None
            items = [self._item(parameter.field, item) for item in given.items if not self._is_static_member(item)]
            return None if None in items else items
        if isinstance(kind, EnumKind):
            return _keyword(kind, given) if isinstance(given, Word | int) else None
        if isinstance(given, Operand) and given.kind == "number":
            given = given.value
        if isinstance(given, Node):
            return None if isinstance(kind, IntegerKind) else self.translate(given)
        if node.kind == "DIGenericSubrange" and isinstance(given, int):  # LLVM has only expressions here
            return di.DIExpressionAttr([di.DIExpressionElemAttr("DW_OP_consts", [given % (1 << 64)])])
        if node.kind in _BOUNDS:
            return IntegerAttr(given) if isinstance(given, int) and -(1 << 63) <= given < 1 << 63 else None
        if parameter.field == "extra_data":  # it may also be a constant
            return None
        return given if given != "" else None

    def _is_static_member(self, item: object) -> bool:
        """The dialect has no flags on members, and without its flag this one would pass for a field."""
        if not isinstance(item, Node) or item.kind != "DIDerivedType":
            return False
        flags = item.fields.get("flags")
        is_static = isinstance(flags, Word) and "DIFlagStaticMember" in flags
        self.is_partial |= is_static
        return is_static

    def _item(self, field: str, item: object) -> Attribute | None:
        if field == "types" and item is None:
            return di.DINullTypeAttr()
        if field == "annotations":
            match item:
                case Node(items=[str(name), str(value)]):
                    return di.DIAnnotationAttr(name, value)
        attribute: Attribute | None = self.translate(item)
        return attribute

    def _expression(self, node: Node) -> dict[str, Any] | None:
        operations: list[tuple[str, list[int]]] = []
        for item in node.items:
            number = dwarf.ENCODING.from_text(item) if isinstance(item, Word) else item
            if isinstance(item, Word) and item in dwarf.OPERATION.cases:
                operations.append((str(item), []))
            elif operations and isinstance(number, int) and 0 <= number < 1 << 64:
                operations[-1][1].append(number)
            else:
                return None
        return {"operations": [di.DIExpressionElemAttr(*operation) for operation in operations]}

    def _make(self, node: Node, values: dict[str, Any] | None) -> Attribute | None:
        try:
            if values is not None:
                attribute: Attribute = getattr(di, f"{node.kind}Attr")(**values)
                return attribute
        except Error:  # a field is missing, or of a kind that the dialect does not take there
            pass
        self.is_partial = True
        return None
