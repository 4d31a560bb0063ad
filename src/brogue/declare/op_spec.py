"""How the class statement of an op becomes an `OpSpec`. It is compiled, since defining ops is much of start-up."""

from __future__ import annotations

from typing import Any, Final

from brogue.declare.annotations import own_annotations
from brogue.declare.attribute_constraints import DENSE_I32_ARRAY_ATTR
from brogue.declare.fields import REQUIRED, FieldDeclaration, Same
from brogue.ir.core import Operation
from brogue.ir.dialect import dialect_of_module
from brogue.ir.elements import i32_array
from brogue.ir.fields import OperandAccessor, PropertyAccessor, RegionAccessor, ResultAccessor, SuccessorAccessor
from brogue.ir.spec import OPERAND_SEGMENTS, OPTIONAL, RESULT_SEGMENTS, SINGLE, Field, OpSpec, Property, Trait
from brogue.ir.type_traits import SAME_OPERANDS_AND_RESULT_TYPE, all_types_match
from brogue.support.diagnostics import Error, Position
from brogue.support.spelling import suggestion

HOOKS = (
    "parse print verify verify_signature verify_regions verify_symbol_uses infer_types accepts_inferred_types"
    " region_argument_types result_names argument_names block_names effects is_speculatable fold missing_syntax"
    " needs_generic_form"
).split()
RESERVED_NAMES = frozenset([*dir(Operation), *HOOKS]) - {"result"}
"""What a field cannot be called in Python; add an underscore, which the IR will not see."""

_NOUNS: Final = {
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


def declare_op(cls: Any, name: str, position: Position) -> None:
    """Give a class its fields, and if it has a `name`, its spec and its accessors."""
    _collect_fields(cls)
    if name:
        spec = cls.SPEC = _make_spec(cls, name, position)
        spec.dialect = dialect_of_module.get(cls.__module__)
        _add_accessors(cls, spec)


def _collect_fields(cls: Any) -> None:
    declared: dict[str, FieldDeclaration] = {}
    for base in cls.__mro__[:0:-1]:
        inherited = base.__dict__.get("_declared")
        if inherited is not None:
            declared.update(inherited)
    for key, value in cls.__dict__.items():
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
    cls.__match_args__ = tuple(key for key, each in arguments.items() if not each.kw_only)  # type: ignore[misc]


def _traits(cls: Any) -> list[Trait]:
    """Those of base ops, then the class's own, then those that its interfaces bring."""
    of_ops: list[object] = []
    of_interfaces: list[object] = []
    for base in cls.__mro__:
        members = base.__dict__
        if "_declared" in members:
            of_ops = [*members.get("TRAITS", ()), *of_ops]
        elif "TRAITS" in members:
            of_interfaces.extend(members["TRAITS"])
    traits: list[Trait] = []
    for trait in of_ops + of_interfaces:
        if not isinstance(trait, Trait):
            raise Error(f"expected a Trait in `traits`, but got {trait!r}")
        traits.append(trait)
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


def _make_spec(cls: Any, name: str, position: Position) -> OpSpec:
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
    for kind, noun, key in [("operands", "Operand", OPERAND_SEGMENTS), ("results", "Result", RESULT_SEGMENTS)]:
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
        syntax=cls._settings["syntax"],
        default_dialect=cls._settings["default_dialect"],
    )


def _add_accessors(cls: Any, spec: OpSpec) -> None:
    for key, each in cls._declared.items():
        if each.kind == "properties":
            index = spec.property_index[each.name]
            accessor: Any = PropertyAccessor(spec.properties[index], index)
        else:
            field = [field for field in getattr(spec, each.kind) if field.name == each.name][0]
            accessor = _ACCESSORS[each.kind](field)
        doc = _NOUNS[each.kind] if each.constraint is None else f"{_NOUNS[each.kind]}: {each.constraint.summary}"
        setattr(cls, key, property(accessor.get, accessor.set, None, doc))
