"""Debug attributes and locations as metadata."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import enums
from brogue.ir.attributes import DictionaryAttr, IntegerAttr
from brogue.ir.locations import CallSiteLoc, FileLoc, FusedLoc, Location, NameLoc
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.targets.llvm_ir.metadata import Metadata, string
from brogue.targets.llvm_ir.spelling import quote

Place = tuple[int, int, Attribute, Any, DictionaryAttr | None]
"""A line, a column, a scope, the place of the call that was inlined here or None, and what else the importer kept."""

_SIZES: Final = "size=size_in_bits align=align_in_bits"
# The node for each class, and its fields: `key=field` where the names differ, with `!` if it cannot be left out.
_NODES: Final[dict[type, tuple[str, str]]] = {
    llvm.DIFileAttr: ("DIFile", "filename=name! directory!"),
    llvm.DIBasicTypeAttr: ("DIBasicType", "tag! name size=size_in_bits encoding"),
    llvm.DIDerivedTypeAttr: (
        "DIDerivedType",
        f"""tag! name baseType=base_type! {_SIZES} offset=offset_in_bits dwarfAddressSpace=dwarf_address_space
        extraData=extra_data""",
    ),
    llvm.DICompositeTypeAttr: (
        "DICompositeType",
        f"""tag! name scope file line baseType=base_type {_SIZES} flags elements dataLocation=data_location rank
        allocated associated""",
    ),
    llvm.DIStringTypeAttr: (
        "DIStringType",
        f"""tag! name stringLength=string_length stringLengthExpression=string_length_exp
        stringLocationExpression=string_location_exp {_SIZES} encoding""",
    ),
    llvm.DISubroutineTypeAttr: ("DISubroutineType", "cc=calling_convention types!"),
    llvm.DICompileUnitAttr: (
        "DICompileUnit",
        """language=source_language file producer isOptimized=is_optimized emissionKind=emission_kind
        nameTableKind=name_table_kind splitDebugFilename=split_debug_filename""",
    ),
    llvm.DISubprogramAttr: (
        "DISubprogram",
        """name linkageName=linkage_name scope file line type scopeLine=scope_line spFlags=subprogram_flags!
        unit=compile_unit retainedNodes=retained_nodes annotations""",
    ),
    llvm.DILexicalBlockAttr: ("DILexicalBlock", "scope file line column"),
    llvm.DILexicalBlockFileAttr: ("DILexicalBlockFile", "scope file discriminator!"),
    llvm.DILocalVariableAttr: ("DILocalVariable", "name arg scope file line type flags align=align_in_bits"),
    llvm.DIGlobalVariableAttr: (
        "DIGlobalVariable",
        """name linkageName=linkage_name scope file line type isLocal=is_local_to_unit! isDefinition=is_defined!
        align=align_in_bits""",
    ),
    llvm.DILabelAttr: ("DILabel", "scope name! file! line!"),
    llvm.DIModuleAttr: (
        "DIModule",
        "scope! name! configMacros=config_macros includePath=include_path apinotes file line isDecl=is_decl",
    ),
    llvm.DINamespaceAttr: ("DINamespace", "name scope! exportSymbols=export_symbols"),
    llvm.DIImportedEntityAttr: ("DIImportedEntity", "tag! scope entity file line name elements"),
    llvm.DISubrangeAttr: ("DISubrange", "count lowerBound=lower_bound upperBound=upper_bound stride"),
    llvm.DIGenericSubrangeAttr: ("DIGenericSubrange", "count lowerBound=lower_bound upperBound=upper_bound stride"),
    llvm.DICommonBlockAttr: ("DICommonBlock", "scope declaration=decl name file line"),
}
_FIELDS: Final = {
    cls: [
        (each.partition("=")[0].rstrip("!"), each.rpartition("=")[2].rstrip("!"), each[-1] == "!")
        for each in fields.split()
    ]
    for cls, (_, fields) in _NODES.items()
}
_KEYWORD_KEYS: Final = frozenset(["tag", "encoding", "cc", "language", "nameTableKind"])
_EMISSION_KINDS: Final = {"None": "NoDebug", "Full": "FullDebug"}
_ALWAYS_DISTINCT: Final = (
    llvm.DICompileUnitAttr,
    llvm.DILexicalBlockAttr,
    llvm.DILexicalBlockFileAttr,
    llvm.DIGlobalVariableAttr,
)
_DISTINCT_TAGS: Final = frozenset(f"DW_TAG_{name}_type" for name in ("class", "enumeration", "structure", "union"))


def _is_distinct(node: Attribute) -> bool:
    if isinstance(node, llvm.DISubprogramAttr):
        return "Definition" in node.subprogram_flags
    return isinstance(node, _ALWAYS_DISTINCT) or (
        isinstance(node, llvm.DICompositeTypeAttr) and node.tag in _DISTINCT_TAGS
    )


def expression(value: llvm.DIExpressionAttr | None) -> str:
    """LLVM allows one fragment only, so a fragment of a fragment becomes one."""
    steps: list[llvm.DIExpressionElemAttr] = []
    for step in () if value is None else value.operations:
        if steps and step.opcode == steps[-1].opcode == "DW_OP_LLVM_fragment":
            inner = steps.pop().arguments
            step = llvm.DIExpressionElemAttr(step.opcode, [sum([*inner[:1], *step.arguments[:1]]), *inner[1:]])
        steps.append(step)
    return f"!DIExpression({', '.join([word for step in steps for word in (step.opcode, *step.spelled_arguments())])})"


def _enclosing_scopes(scope: Any) -> list[Attribute]:
    scopes = [scope]
    while isinstance(scope, llvm.DILexicalBlockAttr | llvm.DILexicalBlockFileAttr):
        scope = scope.scope
        scopes.append(scope)
    return scopes


def _merge(a: Place | None, b: Place | None) -> Place | None:
    """What two places have in common."""
    if a is None or b is None:
        return None
    calls = []
    while b is not None:
        calls.append(b)
        b = b[3]
    outermost = a
    while a is not None:
        for other in calls:
            shared = [scope for scope in _enclosing_scopes(a[2]) if scope in _enclosing_scopes(other[2])]
            if shared and a[3] == other[3]:
                line = a[0] if a[0] == other[0] else 0
                column = a[1] if a[:2] == other[:2] else 0
                return line, column, shared[0], a[3], None
        outermost, a = a, a[3]
    return 0, 0, outermost[2], None, None


def _place(location: Location, scope: Attribute | None, inlined_at: Place | None) -> Place | None:
    if isinstance(location, FileLoc):
        return (
            None
            if scope is None
            else (location.line, location.column if location.column < 1 << 16 else 0, scope, inlined_at, None)
        )
    if isinstance(location, NameLoc):
        return _place(location.child, scope, inlined_at)
    if isinstance(location, CallSiteLoc):
        caller = _place(location.caller, scope, inlined_at) or inlined_at
        return caller and (_place(location.callee, None, caller) or caller)
    if not isinstance(location, FusedLoc) or not location.locations:
        return None
    scope = location.metadata if isinstance(location.metadata, llvm.DILocalScope) else scope
    place = _place(location.locations[0], scope, inlined_at)
    for other in location.locations[1:]:
        place = _merge(place, _place(other, scope, inlined_at))
    if place is not None and isinstance(location.metadata, DictionaryAttr):
        return (*place[:4], location.metadata)
    return place


class DebugInfo:
    def __init__(self, metadata: Metadata) -> None:
        self.metadata = metadata
        self._nodes: dict[Attribute, str] = {}  # also by the id of a distinct one
        self._open: dict[Attribute, str] = {}  # by `rec_id`, the nodes that are being written
        self._units: dict[str, tuple[str, list[str]]] = {}  # the fields and the globals of each
        self._adopted: set[Attribute] = set()
        self._places: dict[Place, str] = {}

    def adopt(self, attribute: Attribute, name: str) -> None:
        """Let an attribute stand for a node that is written from the module's table, which says more."""
        self._nodes.setdefault(attribute, name)
        self._adopted.add(attribute)

    def location(self, location: Location, scope: Attribute | None) -> str | None:
        place = _place(location, scope, None)
        return None if place is None else self._location(place)

    def _location(self, place: Place) -> str:
        name = self._places.get(place)
        if name is not None:
            return name
        line, column, scope, inlined_at, particulars = place
        fields = f"line: {line}, column: {column}, scope: {self.node(scope)}"
        if inlined_at is not None:
            fields += f", inlinedAt: {self._location(inlined_at)}"
        entries = {} if particulars is None else particulars.entries
        for key, value in entries.items():
            if key == "isImplicitCode":
                fields += ", isImplicitCode: true"
            elif key in ("atomGroup", "atomRank") and isinstance(value, IntegerAttr) and scope in self._adopted:
                fields += f", {key}: {value.unsigned}"  # only a subprogram from the table can allow these
        metadata, text = self.metadata, f"!DILocation({fields})"
        name = metadata.define(metadata.reserve(), f"distinct {text}") if "distinct" in entries else metadata.node(text)
        self._places[place] = name
        return name

    def global_variable(self, value: llvm.DIGlobalVariableExpressionAttr) -> str:
        name = self.metadata.node(
            f"!DIGlobalVariableExpression(var: {self.node(value.var)}, expr: {expression(value.expr)})"
        )
        scope: Any = value.var.scope
        while scope is not None and not isinstance(scope, llvm.DICompileUnitAttr):
            scope = getattr(scope, "compile_unit", None) or getattr(scope, "scope", None)
        if scope is not None and self.node(scope) in self._units:
            self._units[self.node(scope)][1].append(name)
        return name

    def finish(self) -> None:
        """Write the compile units, whose globals are known only now."""
        for name, (fields, variables) in self._units.items():
            listed = f", globals: {self.metadata.tuple(*variables)}" if variables else ""
            self.metadata.define(name, f"distinct !DICompileUnit({fields}{listed})")
            self.metadata.add_named("llvm.dbg.cu", name)

    def node(self, attribute: Attribute) -> str:
        name = self._nodes.get(attribute)
        if name is not None:
            return name
        if type(attribute) not in _NODES:
            return self._inline(attribute)
        recursion: Any = getattr(attribute, "rec_id", None)
        identity: Any = getattr(attribute, "id", None)
        name = self._open.get(recursion) or self._nodes.get(identity)
        if name is not None:
            return name
        if getattr(attribute, "is_rec_self", False):
            raise Error(f"debug information refers to a recursive node outside that node: {attribute}")
        if recursion is not None or _is_distinct(attribute):
            name = self.metadata.reserve()
        if recursion is not None and name is not None:
            self._open[recursion] = name
        fields = self._fields(attribute)
        self._open.pop(recursion, None)
        text = f"!{_NODES[type(attribute)][0]}({fields})"
        if _is_distinct(attribute):
            text = f"distinct {text}"
        if name is not None and identity in self._nodes:  # it was met inside itself, through another recursive node
            self.metadata.define(name, text)
            name = self._nodes[identity]
        else:
            name = self.metadata.node(text) if name is None else self.metadata.define(name, text)
        if isinstance(attribute, llvm.DICompileUnitAttr):
            self._units[name] = fields, []
        self._nodes[attribute] = self._nodes[identity or attribute] = name
        return name

    def _inline(self, attribute: Attribute) -> str:
        match attribute:
            case llvm.DINullTypeAttr():
                return "null"
            case llvm.DIExpressionAttr():
                return expression(attribute)
            case llvm.DIAnnotationAttr():
                return self.metadata.tuple(string(attribute.name), string(attribute.value))
            case IntegerAttr():
                return str(attribute.signed)
        raise Error(f"{attribute} cannot be part of debug information")

    def _fields(self, attribute: Attribute) -> str:
        fields = []
        for key, field, needed in _FIELDS[type(attribute)]:
            value = getattr(attribute, field)
            if needed or isinstance(value, Attribute) or value or (key == "dwarfAddressSpace" and value is not None):
                fields.append(f"{key}: {self._value(key, value)}")
        return ", ".join(fields)

    def _value(self, key: str, value: Any) -> str:
        if isinstance(value, Attribute):
            return self.node(value)
        if key == "emissionKind":
            return _EMISSION_KINDS.get(value) or str(value)
        if key == "name" or isinstance(value, str):
            return str(value) if key in _KEYWORD_KEYS else quote(value or "")
        if isinstance(value, frozenset):
            return str((enums.DI_FLAGS if key == "flags" else enums.SUBPROGRAM_FLAGS).from_python(value))
        if isinstance(value, Sequence):
            return self.metadata.tuple(*[self.node(each) for each in value])
        return "null" if value is None else str(value).lower()
