"""The `llvm.*` attributes of arguments and results."""

from __future__ import annotations

from typing import Final

from brogue.dialects.llvm.types import VOID, PointerType, is_compatible
from brogue.interfaces.calls import FunctionLike
from brogue.interfaces.function_checks import JUDGE_BY_TYPE
from brogue.ir.attributes import IntegerAttr, TypeAttr, UnitAttr
from brogue.ir.core import Operation
from brogue.ir.term import Attribute, Type
from brogue.ir.types import IntegerType
from brogue.support.interning import memoized

PARAMETER_ATTRIBUTES: Final[dict[str, tuple[type[Attribute], type[Type]]]] = {
    f"llvm.{name}": (value, parameter)
    for value, parameter, names in [
        (UnitAttr, PointerType, "noalias readonly readnone writeonly nest nocapture nofree nonnull"),
        (TypeAttr, PointerType, "sret byval byref elementtype inalloca preallocated"),
        (IntegerAttr, PointerType, "align dereferenceable dereferenceable_or_null"),
        (UnitAttr, IntegerType, "signext zeroext"),
        (UnitAttr, Type, "noundef inreg returned"),
        (IntegerAttr, Type, "alignstack"),
        (Attribute, Type, "allocalign allocptr range swiftself swiftasync"),
    ]
    for name in names.split()
}
"""For each name, the class of its value, and that of the types that it may stand on."""

_ARGUMENTS_ONLY: Final = frozenset(
    """allocalign allocptr byval byref inalloca nest nocapture nofree preallocated readnone readonly returned alignstack
    sret writeonly""".split()
)
_NOUNS: Final[dict[type, str]] = {
    UnitAttr: "a unit",
    TypeAttr: "a type",
    IntegerAttr: "an integer",
    PointerType: "pointer",
    IntegerType: "integer",
}


def verify_parameter_attribute(op: Operation, name: str, value: Attribute, index: int, is_result: bool) -> None:
    if not isinstance(op, FunctionLike):
        return
    fault = _fault(name, value, (op.output_types if is_result else op.input_types)[index], is_result)
    if fault:
        raise op.error(fault, named=False)


@memoized
def _fault(name: str, value: Attribute, type: Type, is_result: bool) -> str:
    value_class, type_class = PARAMETER_ATTRIBUTES.get(name, (Attribute, Type))
    if is_result and type is VOID:
        return "cannot attach result attributes to functions with a void return"
    if is_result and name.removeprefix("llvm.") in _ARGUMENTS_ONLY:
        return f'"{name}" is not a valid result attribute'
    if not isinstance(value, value_class):
        return f'"{name}" should be {_NOUNS[value_class]} attribute'
    if is_compatible(type) and not isinstance(type, type_class):  # other types are still to be lowered
        return f'"{name}" attribute attached to non-{_NOUNS[type_class]} LLVM type'
    return ""


JUDGE_BY_TYPE.add(verify_parameter_attribute)
