"""The class that a dialect's ops derive from, and how a class statement becomes an `OpSpec`."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform

from brogue.declare.annotations import own_annotations
from brogue.declare.attribute_constraints import DENSE_I32_ARRAY_ATTR
from brogue.declare.fields import REQUIRED, FieldDeclaration, Same, operand, prop, region, result, successor
from brogue.declare.signatures import Argument, LazySignature
from brogue.ir.construction import construct_from_call
from brogue.ir.core import Operation, Region
from brogue.ir.dialect import dialect_of_module
from brogue.ir.elements import i32_array
from brogue.ir.fields import OperandAccessor, PropertyAccessor, RegionAccessor, ResultAccessor, SuccessorAccessor
from brogue.ir.locations import Location
from brogue.ir.spec import OPERAND_SEGMENTS, OPTIONAL, RESULT_SEGMENTS, SINGLE, Field, OpSpec, Property, Trait
from brogue.ir.term import Attribute, Type
from brogue.ir.type_traits import SAME_OPERANDS_AND_RESULT_TYPE, all_types_match
from brogue.support.diagnostics import Error, Position
from brogue.support.spelling import suggestion

HOOKS = (
    "parse print verify verify_signature verify_regions verify_symbol_uses infer_types accepts_inferred_types"
    " region_argument_types result_names argument_names effects is_speculatable fold missing_syntax needs_generic_form"
).split()
RESERVED_NAMES = frozenset([*dir(Operation), *HOOKS]) - {"result"}
"""What a field cannot be called in Python; add an underscore, which the IR will not see."""

OPERAND_SEGMENT_SIZES = Trait("AttrSizedOperandSegments")
RESULT_SEGMENT_SIZES = Trait("AttrSizedResultSegments")

_set_attribute = Operation.__setattr__
_COMMON_KEYWORDS = {
    "result_types": "Sequence[Type] | None",
    "regions": "Sequence[Region] | None",
    "attributes": "Mapping[str, Attribute] | None",
    "location": "Location | None",
}
_ARGUMENT_TYPES = {"operands": "Value", "successors": "Block", "properties": "object"}
_NOUNS = {
    "operands": "Operand",
    "results": "Result",
    "properties": "Property",
    "regions": "Region",
    "successors": "Successor",
}
_ACCESSORS: dict[str, Any] = {
    "operands": OperandAccessor,
    "results": ResultAccessor,
    "regions": RegionAccessor,
    "successors": SuccessorAccessor,
}


def _arguments(cls: type[Op]) -> list[Argument] | None:
    """Those of the constructor, for `help`."""
    if cls.__init__ is not Op.__init__:
        return None
    arguments = []
    for key in cls._keywords:
        field = cls._declared[key]
        annotation = _ARGUMENT_TYPES[field.kind]
        default = None if field.default is REQUIRED else field.default
        optional = field.arity != SINGLE or field.default is not REQUIRED
        if field.arity == OPTIONAL:
            annotation += " | None"
        elif field.arity != SINGLE:
            annotation, default = f"Sequence[{annotation}]", ()
        elif field.kind == "properties" and field.constraint is not None and field.constraint.is_flag:
            annotation, optional, default = "bool", True, bool(default)
        arguments.append(
            Argument(key, kw_only=field.kw_only, optional=optional, default=default, annotation=annotation)
        )
    for key, annotation in _COMMON_KEYWORDS.items():
        arguments.append(Argument(key, kw_only=True, optional=True, default=None, annotation=annotation))
    return arguments


@dataclass_transform(eq_default=False, field_specifiers=(operand, result, prop, region, successor))
class _Declared(Operation):
    pass


class Op(_Declared):
    """Subclass this to declare an op.

    The class statement takes `name="dialect.op"` (a base class has none), `traits`, `syntax` (an assembly format)
    and `default_dialect` (whose prefix ops in its regions may drop). All but the name are inherited; traits add up.

    The constructor takes operands, properties and successors in the order of the fields, and the keywords
    `result_types`, `regions`, `attributes` and `location`.
    """

    SPEC: ClassVar[OpSpec]
    _declared: ClassVar[dict[str, FieldDeclaration]] = {}
    _settings: ClassVar[dict[str, Any]] = {"syntax": None, "default_dialect": ""}
    _positional: ClassVar[tuple[str, ...]] = ()
    _keywords: ClassVar[dict[str, str]] = {}  # from Python names to the IR's
    __signature__ = LazySignature(_arguments)

    if TYPE_CHECKING:
        result_types: Sequence[Type] = prop(default=None, kw_only=True)
        regions: Sequence[Region] = prop(default=None, kw_only=True)
        attributes: Mapping[str, Attribute] = prop(default=None, kw_only=True)
        location: Location = prop(default=None, kw_only=True)
    else:

        def __init__(self, /, *args, **kwargs):
            construct_from_call(self, args, kwargs)

        def __setattr__(self, name, value):
            if name[0] != "_" and not hasattr(type(self), name):
                raise AttributeError(f"'{self.name}' has no field '{name}'{suggestion(name, self._declared)}")
            _set_attribute(self, name, value)

    def __init_subclass__(
        cls,
        *,
        name: str = "",
        traits: Sequence[Trait] = (),
        syntax: str | None = None,
        default_dialect: str | None = None,
        position: Position | None = None,
    ) -> None:
        if position is None:
            caller = sys._getframe(1)
            position = Position(caller.f_code.co_filename, caller.f_lineno, 1)
        given = {"syntax": syntax, "default_dialect": default_dialect}
        cls._settings = cls._settings | {key: value for key, value in given.items() if value is not None}
        cls.TRAITS = tuple(traits)  # type: ignore[attr-defined]
        try:
            _collect_fields(cls)
            if name:
                cls.SPEC = _make_spec(cls, name, position)
                cls.SPEC.dialect = dialect_of_module.get(cls.__module__)
                _add_accessors(cls)
        except Error as error:
            raise error.at(position) from None


def _collect_fields(cls: type[Op]) -> None:
    declared: dict[str, FieldDeclaration] = {}
    for base in reversed(cls.__mro__[1:]):
        declared |= vars(base).get("_declared", {})
    for key, value in vars(cls).items():
        if isinstance(value, FieldDeclaration):
            if key in RESERVED_NAMES:
                raise Error(f"a field cannot be named '{key}'; call it '{key}_'", value.position)
            value.name = value.name or key.removesuffix("_")
            declared[key] = value
    for key, annotation in own_annotations(cls).items():
        if key not in declared and "ClassVar" not in str(annotation):
            raise Error(
                f"field '{key}' needs '= operand(...)', 'result(...)', 'prop(...)', 'region()' or 'successor()'"
            )
    cls._declared = declared
    arguments = {key: each for key, each in declared.items() if each.kind not in ("results", "regions")}
    cls._keywords = {key: each.name for key, each in arguments.items()}
    cls._positional = tuple(each.name for each in arguments.values() if not each.kw_only)
    cls.__match_args__ = tuple(key for key, each in arguments.items() if not each.kw_only)  # type: ignore[assignment, misc]


def _traits(cls: type[Op]) -> list[Trait]:
    """Those of base ops, then the class's own, then those that its interfaces bring."""
    bases: list[type] = [base for base in reversed(cls.__mro__) if issubclass(base, Op)]
    bases += [base for base in cls.__mro__ if not issubclass(base, Op)]
    traits = [trait for base in bases for trait in vars(base).get("TRAITS", ())]
    for trait in traits:
        if not isinstance(trait, Trait):
            raise Error(f"expected a Trait in `traits`, but got {trait!r}")
    if SAME_OPERANDS_AND_RESULT_TYPE not in traits:
        groups: dict[Same, list[str]] = {}
        for each in cls._declared.values():
            if each.same is not None:
                groups.setdefault(each.same, []).append(each.name)
        traits += [all_types_match(*names) for names in groups.values() if len(names) > 1]
    return traits


def _property(declared: FieldDeclaration) -> Property:
    constraint = declared.constraint
    assert constraint is not None
    try:
        default = None if declared.default is REQUIRED else constraint.wrap(declared.default)
    except Error as error:
        raise error.at(declared.position) from None
    if default is not None and not constraint.accepts(default):
        raise Error(f"the default of '{declared.name}' must be {constraint.summary}", declared.position)
    optional = declared.arity == OPTIONAL or (constraint.is_flag and default is None)
    return Property(declared.name, constraint, optional, default)


def _make_spec(cls: type[Op], name: str, position: Position) -> OpSpec:
    if "." not in name:
        raise Error(f"the name '{name}' must have the form 'dialect.op'")
    traits = _traits(cls)
    stated = {trait.name for trait in traits}
    fields: dict[str, list[Field]] = {kind: [] for kind in _ACCESSORS}
    properties: list[Property] = []
    seen: set[str] = set()
    for each in cls._declared.values():
        if each.name in seen:
            raise Error(f"'{name}' has two fields named '{each.name}'", each.position)
        seen.add(each.name)
        if each.kind == "properties":
            properties.append(_property(each))
            continue
        earlier = fields[each.kind]
        if each.kind in ("regions", "successors") and earlier and earlier[-1].arity != SINGLE:
            raise Error(f"only the last of an op's {each.kind} can be variadic", each.position)
        earlier.append(Field(each.name, each.constraint, each.arity, each.effects, each.segments))
    for trait in traits:
        for named in trait.parameters[1:] if trait.name == "Predicate" else ():
            if named not in seen:
                raise Error(f"a trait names '{named}', which is not a field of '{name}'{suggestion(named, seen)}")
    for field in fields["operands"]:
        if field.segments and field.segments not in seen:
            properties.append(Property(field.segments, DENSE_I32_ARRAY_ATTR))
    for kind, noun, key in (("operands", "Operand", OPERAND_SEGMENTS), ("results", "Result", RESULT_SEGMENTS)):
        ambiguous = sum(field.arity != SINGLE for field in fields[kind]) > 1
        if f"AttrSized{noun}Segments" in stated or (ambiguous and f"SameVariadic{noun}Size" not in stated):
            properties.append(Property(key, DENSE_I32_ARRAY_ATTR, False, i32_array([0] * len(fields[kind]))))
    return OpSpec(
        name,
        cls,
        operands=fields["operands"],
        results=fields["results"],
        properties=properties,
        regions=fields["regions"],
        successors=fields["successors"],
        traits=traits,
        summary=(cls.__doc__ or "").strip().partition("\n")[0],
        position=position,
        **cls._settings,
    )


def _add_accessors(cls: type[Op]) -> None:
    spec = cls.SPEC
    for key, each in cls._declared.items():
        if each.kind == "properties":
            index = spec.property_index[each.name]
            accessor: Any = PropertyAccessor(spec.properties[index], index)
        else:
            field = next(field for field in getattr(spec, each.kind) if field.name == each.name)
            accessor = _ACCESSORS[each.kind](field)
        doc = _NOUNS[each.kind] if each.constraint is None else f"{_NOUNS[each.kind]}: {each.constraint.summary}"
        # Python never calls the `__set__` of a class that mypyc compiled.
        setattr(cls, key, property(accessor.__get__, accessor.__set__, doc=doc))
