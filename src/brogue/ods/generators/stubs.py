"""`--gen-python-stubs`: a .pyi file for the classes that `classes_of` gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.declare.terms import DialectAttr, DialectType, TypedDialectAttr
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.ir.spec import SINGLE, VARIADIC
from brogue.ir.term import Type
from brogue.ods.classes import classes_of
from brogue.ods.generators.annotations import Annotations, class_body, docstring, imports, literal, shaped

_HEADER = """\
# Written by `brogue tblgen --gen-python-stubs`. A module of the same name, beside it, makes these classes:
#
#     import brogue, brogue.ods
#     globals().update(brogue.ods.classes_of(*brogue.load("DIALECT.td")))
"""
_OP_KEYWORDS = [
    "result_types: typing.Sequence[brogue.types.Type] = ...",
    "regions: typing.Sequence[brogue.Region] = ...",
    "attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...",
    "location: brogue.attributes.Location = ...",
]
_MANY = "typing.Sequence[{}]"

Argument = tuple[str, str, bool, bool]  # name, annotation, whether it may be left out, whether it needs its keyword


def _op_arguments(cls: Any, fields: dict[str, str]) -> list[Argument]:
    arguments = []
    for name, each in cls._declared.items():
        annotation, is_optional = fields[name], each.arity != SINGLE
        if each.kind == "properties":
            entry = cls.SPEC.properties[cls.SPEC.property_index[each.name]]
            is_optional = entry.optional or entry.default is not None
            annotation = annotation.replace("frozenset[str]", "typing.Iterable[str]")
            annotation += " | brogue.attributes.Attribute" * (entry.constraint.to_python is not None)
        elif each.kind == "successors":
            annotation = shaped("brogue.Block", each.arity, _MANY)
        elif each.kind == "operands":
            annotation = shaped(
                shaped("brogue.ValueLike", VARIADIC if each.segments else SINGLE, _MANY), each.arity, _MANY
            )
        else:
            continue
        arguments.append((name, annotation, is_optional, each.kw_only))
    return arguments


def _constructors(arguments: list[Argument], keywords: list[str]) -> list[str]:
    """A required argument may follow an optional one, which takes two signatures: in order, or with its keyword."""

    def signature(positional: list[Argument], named: list[Argument], first_default: int) -> list[str]:
        listed = [f"{a[0]}: {a[1]}{' = ...' * (a[2] and at >= first_default)}" for at, a in enumerate(positional)]
        after = [f"{name}: {annotation}{' = ...' * is_optional}" for name, annotation, is_optional, _ in named]
        listed += ["*", *after, *keywords] if after or keywords else []
        receiver = "_self" if any(each[0] == "self" for each in arguments) else "self"
        return ["def __init__(", *(f"    {each}," for each in [receiver, *listed]), ") -> None: ..."]

    ordered, named = [each for each in arguments if not each[3]], [each for each in arguments if each[3]]
    required = max((at + 1 for at, each in enumerate(ordered) if not each[2]), default=0)
    gap = next((at for at, each in enumerate(ordered[:required]) if each[2]), None)
    whole = signature(ordered, named, required)
    if gap is None:
        return whole
    return ["@typing.overload", *whole, "@typing.overload", *signature(ordered[:gap], ordered[gap:] + named, gap)]


def _class(name: str, cls: Any, annotations: Annotations) -> list[str]:
    head = [f"    {docstring(cls.__doc__)}", ""] if cls.__doc__ else []
    if not hasattr(cls, "SPEC"):  # its class is written by hand
        base = annotations.term(None, issubclass(cls, Type))
        return [f"class {name}({base}):", *head, "    def __getattr__(self, name: str) -> typing.Any: ...", ""]
    fields = annotations.fields(cls)
    if issubclass(cls, Operation):
        base, arguments, keywords = "Op", _op_arguments(cls, fields), _OP_KEYWORDS
    else:
        base = next(each.__name__ for each in (TypedDialectAttr, DialectAttr, DialectType) if issubclass(cls, each))
        arguments = [(key, fields[key], each.optional, each.kw_only) for key, each in cls.SPEC.parameters.items()]
        keywords = []
    matched = [literal(each) for each in cls.__match_args__]
    lines = [f"__match_args__ = ({', '.join(matched)}{',' * (len(matched) == 1)})", *_constructors(arguments, keywords)]
    return [f"class {name}(brogue.declare.{base}):", *head, *class_body(fields, lines), ""]


def python_stubs(dialects: Sequence[Dialect]) -> str:
    classes = classes_of(*dialects)
    annotations = Annotations({cls: name for name, cls in classes.items()})
    lines = [line for name, cls in classes.items() for line in _class(name, cls, annotations)]
    return "\n".join([_HEADER, *imports(lines), *lines])
