"""Deduces a template's arguments from those of a call, and tells what the elements of a range are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.cpp.errors import Mismatch, Unknown
from brogue.cpp.functions import Call, Callee, Function, Instance, called, function_of, method_call, operation
from brogue.cpp.limits import step
from brogue.cpp.lookup import bare, find, template_argument
from brogue.cpp.reading import Node
from brogue.cpp.reading.spelling import read_type
from brogue.cpp.scopes import Class, Entity, Scope, Template, Unit
from brogue.cpp.types import BRACES, SIZE, Constant, Expr, Native, Pack, Pointer, Signature, Type, same


def range_of(type: Type) -> tuple[Type, Native] | None:
    """The type of a range's elements, and the function from the range to a Python sequence of them."""
    if not isinstance(type, Class):
        return None
    if "(range)" not in type.options:
        type.options["(range)"] = None
        if (option := type.option("element")) is not None:
            element, holder = option
            element = element(holder) if callable(element) else holder.scope.type(read_type(element))
            type.options["(range)"] = element, holder.options.get("items", same)
        elif any(isinstance(each, Function) for each in type.find("begin")) and type.find("end"):
            type.options["(range)"] = _written_range(type)
    found: tuple[Type, Native] | None = type.options["(range)"]
    return found


def _written_range(cls: Class) -> tuple[Type, Native]:
    scope = cls.scope.nested(unit=Unit())
    begin, iterator = function_of(scope, [cls.borrowed], lambda inner, given: method_call(inner, given[0], "begin"))
    end, _ = function_of(scope, [cls.borrowed], lambda inner, given: method_call(inner, given[0], "end"))
    differ, _ = function_of(scope, [iterator.borrowed] * 2, lambda inner, given: operation(inner, "!=", *given))
    read, element = function_of(
        scope, [iterator.borrowed], lambda inner, given: inner.expression(["unary", "*", ["given", given[0]]])
    )
    advance, _ = function_of(
        scope, [iterator.place], lambda inner, given: inner.expression(["unary", "++", ["given", given[0]]])
    )

    def items(value: Any) -> list[Any]:
        cursor, last, found = [begin(value)], end(value), []
        while differ(cursor[0], last):
            found.append(read(cursor[0]))
            advance((cursor, 0))
            step()
        return found

    return element, items


class Deduction:
    """Matches the nodes of a template's parameters against types. The library's templates are less strict."""

    def __init__(self, scope: Scope, parameters: list[Node], is_lenient: bool) -> None:
        self.scope = scope
        self.parameters = {each[0]: each for each in parameters}
        self.is_lenient = is_lenient
        self.found: dict[str, Entity] = {}
        self.explicit: set[str] = set()
        self._matched: list[Node] = []

    def depends(self, node: Any) -> bool:
        if isinstance(node, str):
            return node in self.parameters and node not in self.explicit
        return isinstance(node, list) and any(map(self.depends, node))

    def match(self, node: Node, type: Any) -> bool:
        kind = node[0]
        if not self.depends(node):
            return True
        self._matched.append(node)
        if kind in ("const", "ref", "rref"):
            return self.match(node[1], type.plain if isinstance(type, Type) else type)
        if kind == "ptr":
            return isinstance(type, Pointer) and self.match(node[1], type.target)
        if kind == "array":
            elements = range_of(type)
            return elements is not None and self.match(node[1], elements[0])
        if kind == "fn":
            return (
                isinstance(type, Signature)
                and self.match(node[1], type.result)
                and self.match_all([each[0] for each in node[2]], type.parameters)
            )
        if kind != "name":
            return True
        if len(node) == 2 and isinstance(node[1], str):
            return self.found.setdefault(node[1], type) == type or self.is_lenient
        if isinstance(node[-1], str) or self.depends(node[1:-1]):
            return True  # nothing is deduced from `typename T::x`
        return self._match_instance(node, type)

    def _match_instance(self, node: Node, type: Any) -> bool:
        template = next(
            (each.template if isinstance(each, Class) else each for each in find(self.scope, node[1:])[1]), None
        )
        if not isinstance(template, Template):
            raise Unknown(bare(node[-1]))
        if "is_alias" in template.options:
            return True
        arguments = node[-1][1]
        instance = type.instance_of(template) if isinstance(type, Class) else None
        if instance is not None:
            return self.match_all(arguments, instance.arguments)
        if self.is_lenient and "is_view" in template.options and (elements := range_of(type)) is not None:
            return self.match(arguments[0], elements[0])
        return self.is_lenient and "is_callable" in template.options

    def match_all(self, nodes: list[Node], types: Sequence[Any]) -> bool:
        for at, node in enumerate(nodes):
            if node[0] == "pack":
                return self.match_pack(node[1], types[at:])
            if at < len(types) and not self.match(node, types[at]):
                return False
        return True

    def match_pack(self, node: Node, types: Sequence[Any]) -> bool:
        name = next((name for name, each in self.parameters.items() if each[1] and self._mentions(node, name)), None)
        if name is None or name in self.explicit:
            return True
        members = []
        for type in types:
            self.found.pop(name, None)
            if not self.match(node, type) or name not in self.found:
                return False
            members.append(self.found[name])
        self.found[name] = Pack(tuple(members))
        return True

    def _mentions(self, node: Any, name: str) -> bool:
        return node == name or (isinstance(node, list) and any(self._mentions(each, name) for each in node))

    def match_argument(self, node: Node, argument: Expr) -> bool:
        if argument.type is BRACES:
            while node[0] in ("const", "ref", "rref"):
                node = node[1]
            is_list = (
                self.is_lenient
                and node[0] == "name"
                and not isinstance(node[-1], str)
                and bare(node[-1]) in ("Range", "ArrayRef")
            )
            return not (is_list and argument.parts) or self.match(node[-1][1][0], argument.parts[0][1].type)
        if node[0] == "rref" and node[1][0] == "name" and len(node[1]) == 2 and isinstance(node[1][1], str):
            return self.match(node[1], forwarded(argument))
        return self.match(node, argument.type)

    def result(self) -> dict[str, Entity]:
        names: dict[str, Entity] = {}
        for at, (name, is_pack, type, default) in enumerate(self.parameters.values()):
            if type is not None and type[0] != "name" or (type is not None and not isinstance(type[-1], str)):
                self.scope.with_names(names).type(type)  # it may be an `enable_if`
            if name in self.found:
                value = self.found[name]
            elif is_pack:
                value = Pack(())
            elif default is not None:
                value = (
                    template_argument(self.scope.with_names(names), default)
                    if type is None or type[0] != "ptr"
                    else None
                )
            elif type is not None and self._mentions(self._matched, name):
                value = Constant(SIZE, 0)  # the size of a vector, which the library leaves out
            else:
                raise Mismatch(f"the template argument '{name}'")
            names[name or f"#{at}"] = value
        return names


def forwarded(argument: Expr) -> Type:
    """What `T` is for a parameter `T &&`. It is a reference only where that is needed to assign through it."""
    return (
        argument.type.reference if argument.place is not None and not argument.type.layout.is_object else argument.type
    )


def _match_callable(deduction: Deduction, call: Call, node: Node, argument: Expr) -> None:
    """In the library, the `R` of `function_ref<R(T)>` is whatever the argument returns."""
    if node[0] != "name" or isinstance(node[-1], str) or node[-1][1][:1] == [] or node[-1][1][0][0] != "fn":
        return
    _, result, parameters = node[-1][1][0]
    if result[0] == "name" and result[1] in list(deduction.parameters) and result[1] not in deduction.found:
        scope = deduction.scope.with_names(deduction.found)
        types = [argument.type.borrowed, *(scope.type(each[0]) for each in parameters)]
        deduction.found[result[1]] = function_of(call.scope, types, lambda inner, given: called(inner, *given))[1]


def deduce(function: Function, call: Call) -> Instance | None:
    """The instance that a call would use, if its arguments allow one."""
    if not function.template:
        return None if call.explicit and not function.is_library else function.instance({})
    deduction = Deduction(
        function.scope,
        [[each[0] or f"#{at}", *each[1:]] for at, each in enumerate(function.template)],
        function.is_library,
    )
    for at, (name, is_pack, _, _) in enumerate(function.template[: len(call.explicit)]):
        deduction.found[name] = Pack(tuple(call.explicit[at:])) if is_pack else call.explicit[at]
        deduction.explicit.add(name)
    pairs = list(zip([each[0] for each in function.parameters], call.arguments, strict=False))
    for at, (node, argument) in enumerate(pairs):
        if node[0] == "pack":
            types = [forwarded(each) if node[1][0] == "rref" else each.type for each in call.arguments[at:]]
            if not deduction.match_pack(node[1][1] if node[1][0] == "rref" else node[1], types):
                return None
        elif not deduction.match_argument(node, argument):
            return None
    for node, argument in pairs if function.is_library else ():
        if isinstance(argument.type, Callee | Class | Signature):
            _match_callable(deduction, call, node, argument)
    try:
        instance = function.instance(deduction.result())
        if "enable_if" in str(function.declaration.get("result")):
            assert instance.result
    except Mismatch:
        return None
    return instance if len(instance.parameters) >= len(call.arguments) else None
