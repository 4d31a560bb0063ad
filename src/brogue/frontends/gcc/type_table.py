"""The types of a unit: from the bridge's descriptions to the dialect's, and back."""

from __future__ import annotations

from functools import partial

from brogue.dialects.plugin import types
from brogue.ir.term import Type
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, Final

_LEAVES: Final[dict[str, Any]] = {
    "integer": types.IntegerType,
    "boolean": types.BooleanType,
    "float": types.FloatType,
    "void": types.VoidType,
    "undef": types.UndefType,
}


class TypeTable:
    """A type is made when it is first asked for: most structs are only ever pointed to."""

    def __init__(self) -> None:
        self.descriptions: list[list[Any]] = []
        self.made: dict[int, Type] = {}
        self._named: dict[int, Type] = {}  # with structs only by name, as they are behind a pointer
        self._numbers: dict[object, int] = {}  # of types, and of the names of structs
        types.definitions.clear()

    def extend(self, descriptions: list[list[Any]]) -> None:
        for number, description in enumerate(descriptions, len(self.descriptions)):
            if description[0] == "struct":
                self._numbers[description[1]] = number
                if len(description) > 2:
                    types.definitions.define(description[1], partial(self.get, number))
        self.descriptions += descriptions

    def get(self, number: int, by_name: bool = False) -> Type:
        known = self._named if by_name else self.made
        type = known.get(number)
        if type is None:
            type = known[number] = self._make(by_name, *self.descriptions[number])
            self._numbers.setdefault(type, number)
        return type

    def _make(self, by_name: bool, kind: str, *parts: Any) -> Any:
        if kind in _LEAVES:
            return _LEAVES[kind](*parts)
        if kind == "pointer":
            return types.PointerType(self.get(parts[0], True), *parts[1:])
        if kind in ("array", "vector"):
            return (types.ArrayType if kind == "array" else types.VectorType)(self.get(parts[0], by_name), parts[1])
        if kind == "function":
            parameters = [self.get(each, by_name) for each in parts[1]]
            return types.FunctionType(self.get(parts[0], by_name), parameters, parts[2])
        if by_name or len(parts) == 1:
            return types.StructType(parts[0])
        members = [types.Member(name, self.get(type), *layout) for name, type, *layout in parts[1]]
        return types.StructType(parts[0], members, *parts[2:])

    def spell(self, type: Type) -> str:
        """The words for a type in a script of edits."""
        if isinstance(type, types.IntegerType):
            return f"i {type.width} {int(type.signed)}"
        if isinstance(type, types.FloatType):
            return f"f {type.width}"
        if isinstance(type, types.PointerType):
            return f"p {self.spell(type.target)} {type.address_space}"
        if isinstance(type, types.VoidType) or type is types.BooleanType():
            return "v" if isinstance(type, types.VoidType) else "b"
        number = self._numbers.get(type.name if isinstance(type, types.StructType) else type)
        if number is not None:
            return f"t {number}"
        if isinstance(type, types.ArrayType | types.VectorType) and type.length is not None:
            return f"{'a' if isinstance(type, types.ArrayType) else 'V'} {self.spell(type.element)} {type.length}"
        if isinstance(type, types.FunctionType):
            parameters = [str(len(type.parameters)), *map(self.spell, type.parameters), str(int(type.variadic))]
            return f"F {self.spell(type.result)} {' '.join(parameters)}"
        raise Error(f"the unit has no type '{type}', and a plugin cannot make one")
