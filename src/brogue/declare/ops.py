"""The class that a dialect's ops derive from."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence

from brogue.declare.fields import REQUIRED, FieldDeclaration, operand, prop, region, result, successor
from brogue.declare.op_spec import declare_op
from brogue.declare.signatures import Argument, LazySignature
from brogue.ir.construction import construct_from_call
from brogue.ir.core import Operation, Region
from brogue.ir.locations import Location
from brogue.ir.spec import OPTIONAL, SINGLE, OpSpec, Trait
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error, Position
from brogue.support.hints import TYPE_CHECKING, Any, ClassVar, dataclass_transform
from brogue.support.spelling import suggestion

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


if TYPE_CHECKING:

    @dataclass_transform(eq_default=False, field_specifiers=(operand, result, prop, region, successor))
    class _Declared(Operation):
        pass

else:
    _Declared = Operation  # each base class makes every op slower to define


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
        cls._settings = settings = cls._settings.copy()
        if syntax is not None:
            settings["syntax"] = syntax
        if default_dialect is not None:
            settings["default_dialect"] = default_dialect
        cls.TRAITS = tuple(traits)  # type: ignore[attr-defined]
        try:
            declare_op(cls, name, position)
        except Error as error:
            raise error.at(position) from None
