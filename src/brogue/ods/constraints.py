"""From the description of a constraint to a `Constraint`, on top of the stock ones of `declare`."""

from __future__ import annotations

from collections.abc import Callable

from brogue.cpp.errors import Unknown
from brogue.declare import attribute_constraints as stock
from brogue.declare.type_constraints import as_constraint, instance_of
from brogue.ir.attributes import FloatAttr, IntegerAttr, StringAttr
from brogue.ir.constraints import Constraint
from brogue.ir.enums import Enum
from brogue.ir.term import Attribute, Type
from brogue.ir.types import NONE, FloatType
from brogue.ods.description import ConstraintEntry
from brogue.ods.headers.attributes import DENSE_ARRAYS
from brogue.ods.running.inherited import inherited_syntax
from brogue.ods.scope import DefinitionScope, Predicate
from brogue.support.diagnostics import Error
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter

# By the C++ class that stores the attribute; these give an op's accessors their plain Python values.
_STOCK = {
    "Attribute": stock.ANY_ATTR,
    "AffineMapAttr": stock.AFFINE_MAP_ATTR,
    "ArrayAttr": stock.ARRAY_ATTR,
    "BoolAttr": stock.BOOL_ATTR,
    "DictionaryAttr": stock.DICTIONARY_ATTR,
    "FlatSymbolRefAttr": stock.FLAT_SYMBOL_REF_ATTR,
    "StringAttr": stock.STRING_ATTR,
    "SymbolRefAttr": stock.SYMBOL_REF_ATTR,
    "TypeAttr": stock.TYPE_ATTR,
    "UnitAttr": stock.UNIT_ATTR,
    **{f"Dense{name}ArrayAttr": stock.dense_array_attr(element) for name, element in DENSE_ARRAYS.items()},
}


SUBJECTS = {
    "operands": "::mlir::Type",
    "results": "::mlir::Type",
    "properties": "::mlir::Attribute",
    "regions": "::mlir::Region",
    "successors": "::mlir::Block *",
}


def predicate_of(text: str, scope: DefinitionScope, subject: str) -> Predicate:
    """Ops share it, unless it reads the op. `subject` is the C++ type of `$_self`."""
    shared, key = scope.environment.predicates, (text, subject, scope.namespace)
    if (text, subject) not in scope.predicates:
        if reads_op(text):
            scope.predicates[text, subject] = Predicate(text, scope, subject)
        else:
            scope.predicates[text, subject] = shared[key] = shared.get(key) or Predicate(text, scope.shared(), subject)
    found: Predicate = scope.predicates[text, subject]
    return found


def reads_op(text: str) -> bool:
    return "$_op" in text


def _test(entry: ConstraintEntry, scope: DefinitionScope, kind: str) -> Callable[[object], bool]:
    text = entry.get("predicate", "")
    return predicate_of(text, scope, SUBJECTS[kind]).accepts if text and not reads_op(text) else lambda subject: True


def built_type(call: str, scope: DefinitionScope) -> Type | None:
    """What a builder call makes, if that can be told. Up to MLIR 12 it was a method of the builder."""
    if not call:
        return None
    try:
        built = scope.value_of(f"$_builder.{call}" if call.startswith("get") else call)
    except Unknown:
        return None
    return built if isinstance(built, Type) else None


def type_constraint(entry: ConstraintEntry, scope: DefinitionScope) -> Constraint:
    cls = scope.find_class(entry.get("cpp", "Type"))
    storage = None if cls is None or ".(" in cls.name or cls.storage is Type else cls.storage
    buildable = built_type(entry.get("builder", ""), scope)
    test, syntax = _test(entry, scope, "operands"), inherited_syntax(cls)
    return Constraint(entry.get("summary", ""), test, storage=storage, buildable=buildable, syntax=syntax)


def region_constraint(entry: ConstraintEntry, scope: DefinitionScope) -> Constraint | None:
    return Constraint(entry.get("summary", ""), _test(entry, scope, "regions")) if "predicate" in entry else None


class _StringEnumSyntax:
    """A case that is stored as a string, and written as a keyword."""

    def __init__(self, enum: Enum) -> None:
        self.enum = enum

    def accept(self, p: TermParser) -> Attribute | None:
        text = p.accept_keyword(self.enum.cases) or p.accept_string()
        return None if text is None else StringAttr(text)

    def parse(self, p: TermParser) -> Attribute:
        return self.accept(p) or StringAttr(p.parse_string())

    def print(self, p: TermPrinter, attribute: StringAttr) -> None:
        p.keyword_or_string(attribute.value)


def stored_as(cpp: str, scope: DefinitionScope) -> Constraint:
    """The constraint that a C++ class of attributes is."""
    owner, _, name = cpp.strip(":").rpartition("::")
    cls = scope.find_class(cpp)
    if name in _STOCK and (owner == "mlir" or (not owner and cls is not None and cls.is_builtin)):
        return _STOCK[name]
    if cls is None or cls.storage in (None, Attribute):
        return stock.ANY_ATTR.replace(kind=cls.test) if cls is not None and cls.is_builtin else stock.ANY_ATTR
    if getattr(cls.storage, "mnemonic", "") == "" and cls.name:
        return stock.ANY_ATTR.replace(kind=cls.test)
    if hasattr(cls.storage, "mnemonic"):
        return as_constraint(cls.storage)
    return instance_of(cls.storage).replace(test=cls.test, kind=cls.test)


def attribute_constraint(entry: ConstraintEntry, scope: DefinitionScope) -> Constraint:
    base = stored_as(entry.get("cpp", "Attribute"), scope)
    value_type, kind = built_type(entry.get("value_type", ""), scope), base.kind
    if "enum" in entry and base.storage is StringAttr:
        base = base.replace(syntax=_StringEnumSyntax(scope.environment.enum(entry["enum"])))
    elif "enum" in entry and base.storage is IntegerAttr:
        width = scope.environment.entry("enums", entry["enum"])["width"]
        base = stock.enum_attr(scope.environment.enum(entry["enum"]), width)
    elif base.storage is IntegerAttr and value_type is not None and base is not stock.BOOL_ATTR:
        base = stock.integer_attr(value_type)
    elif base.storage is FloatAttr and isinstance(value_type, FloatType):
        base = stock.float_attr(value_type)
    elif "element" in entry:
        base = stock.array_attr(attribute_constraint(entry["element"], scope), "")
    elif entry.get("is_symbol_name"):
        base = stock.SYMBOL_NAME_ATTR
    elif base.storage is StringAttr and value_type not in (None, NONE):
        base = base.replace(from_python=lambda text: StringAttr(text, value_type or NONE))
    return base.replace(
        summary=entry.get("summary", ""), test=_test(entry, scope, "properties"), kind=kind, value_type=value_type
    )


def _bare_string(entry: ConstraintEntry, scope: DefinitionScope) -> Attribute:
    """Up to MLIR 13 a string's default had no quotes."""
    text = entry["default"]
    if "::" not in text:
        return StringAttr("" if text == "{}" else text)
    value = scope.value_of(text)
    return StringAttr(scope.environment.enum(entry["enum"]).to_text(value) if "enum" in entry else str(value))


def attribute_default(entry: ConstraintEntry, constraint: Constraint, scope: DefinitionScope) -> Attribute | None:
    """Raises `Unknown`. As in MLIR, an attribute that nothing can build has no default."""
    if "default" not in entry or "builder" not in entry or constraint.is_flag:
        return None
    if constraint.storage is StringAttr and '"' not in entry["default"] and "(" not in entry["default"]:
        return _bare_string(entry, scope)
    try:
        built = scope.value_of(entry["builder"].replace("$0", entry["default"]))
    except Unknown as unknown:
        if constraint.from_python is None:
            raise
        try:
            built = constraint.wrap(scope.value_of(entry["default"]))
        except (Error, TypeError):
            raise unknown from None
    return built if isinstance(built, Attribute) and constraint.accepts(built) else None
