"""Overload resolution, and what needs it and is needed by it: implicit conversions and constructors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from brogue.cpp.aliasing import MutableFunction, is_lent, slot_of_place
from brogue.cpp.closures import calling, framed
from brogue.cpp.conversions import EXACT, STANDARD, USER, Ranked, as_number, distance_to, late, standard
from brogue.cpp.deduction import deduce, range_of
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Callee, Function, Instance, Special, called, function_of, is_const
from brogue.cpp.limits import paid
from brogue.cpp.lookup import bare, template_arguments
from brogue.cpp.reading import CONSTRUCTOR, CONVERSION
from brogue.cpp.scopes import Class, Entity, Scope, Template, Unit
from brogue.cpp.types import (
    BOOL,
    BRACES,
    DYNAMIC,
    NULL,
    VOID,
    Closure,
    Enum,
    Expr,
    Frame,
    Pointer,
    Reference,
    Signature,
    Type,
    apply,
    constant,
    held_as,
    is_number,
    nothing,
    owned,
    place_of,
    same,
)

IMPLICIT: dict[str, Callable[..., Any]] = {}  # see `tables`


class Candidate(NamedTuple):
    instance: Instance
    ranks: list[int]
    arguments: list[Expr]  # as the function's parameters hold them
    this: Expr | None
    misfits: int = 0  # how many references to what is const it would take as mutable
    added_consts: int = 0  # and how many to what is mutable as const


def _as_function(scope: Scope, operand: Expr, signature: Signature, target: Type) -> Ranked | None:
    """Anything that can be called, as a Python function."""

    def build(inner: Scope, given: list[Expr]) -> Expr:
        result = called(inner, *given)
        return Expr(VOID, result.run) if signature.result is VOID else converted(inner, result, signature.result)

    source = operand.type
    if isinstance(source, Callee):
        count = len(signature.parameters)
        if not any(each.least <= count <= each.most or isinstance(each.native, Special) for each in source.functions):
            return None
    elif isinstance(source, Class):
        if not source.find("operator()") and not source.option("is_callable"):
            return None
    elif not isinstance(source, Signature):
        return None
    try:
        function, _ = function_of(scope, [source.borrowed, *signature.parameters], build)
    except Unknown as unknown:
        if unknown.name.startswith("a call of") or unknown.name.startswith("a conversion"):
            return None
        raise
    if isinstance(source, Callee) and (captures := source.captures) is not None:
        is_shared = not operand.is_fresh and operand.vacate is None
        return USER, apply(target, lambda frame: MutableFunction(function, frame, captures, is_shared), operand)
    is_nullable = source.layout.is_handle
    return USER, apply(
        target, lambda callee: None if callee is None and is_nullable else partial(function, callee), operand
    )


def as_range(scope: Scope, operand: Expr, element: Type, users: int = 0) -> Ranked | None:
    """Any range or braced list, as a Python sequence of `element`s."""
    type = scope.world.library("llvm::Range", element)
    if operand.type is BRACES:
        items = [bind(scope, each, element) for _, each in operand.parts]
        runs = [each[1].run for each in items if each is not None]
        if len(runs) < len(items):
            return None
        return max([each[0] for each in items if each], default=EXACT), Expr(type, lambda f: [run(f) for run in runs])
    found = range_of(operand.type)
    if found is None:
        return None
    listed = apply(type, found[1], operand)
    source = found[0].plain
    if not found[0].is_place and distance_to(source, element.plain) is not None or found[0] is element:
        return EXACT, listed
    if not users or implicit(scope, Expr(source, nothing), element) is None:
        return None
    change, _ = function_of(
        scope,
        [found[0] if found[0].is_place else source.borrowed],
        lambda inner, given: converted(inner, given[0], element),
    )
    return USER, apply(type, lambda values: paid([change(each) for each in values]), listed)


def _by_user(scope: Scope, operand: Expr, target: Type, users: int, is_explicit: bool) -> Ranked | None:
    source = operand.type
    if isinstance(target, Class):
        if source is NULL and target.layout.is_handle:
            return USER, constant(target, None)
        if "is_callable" in target.options:
            return _as_function(scope, operand, target.arguments[0], target)
        if (accepts := target.options.get("accepts")) is not None and (made := accepts(scope, operand, target)):
            return made[0], Expr(target, made[1].run, None, made[1].is_fresh)
    elif isinstance(target, Signature):
        return _as_function(scope, operand, target, target)
    options: list[Ranked] = []
    for holder in source.ancestors if isinstance(source, Class) else ():
        conversions = holder.own(CONVERSION) if isinstance(holder, Class) else []
        for function in sorted(conversions, key=lambda each: each.is_const != operand.is_const):
            if is_explicit or not function.declaration.get("explicit"):
                call = Call(scope, CONVERSION, [], [target] if function.template else [], operand)
                instance = deduce(function, call)
                if instance is not None and standard(Expr(instance.result.plain, nothing), target) is not None:
                    if instance.result is not BOOL or target is BOOL or getattr(holder, "is_written", False):
                        rank, made = standard(emit(scope, Candidate(instance, [], [], operand)), target) or (0, operand)
                        options.append((USER + rank // 10, made))
    if isinstance(target, Class) and not any(rank == USER for rank, _ in options):
        functions = [
            each
            for each in target.own(CONSTRUCTOR)
            if isinstance(each, Function) and not each.declaration.get("explicit")
        ]
        inner = users - 1
        best = _best(Call(scope, target.name, [operand]), functions, inner if not target.is_written else 0, False)
        if best is not None:
            options.append((USER + 1 + best.ranks[0] // 10, emit(scope, best).retyped(target)))
    return min(options, key=lambda option: option[0], default=None)


def implicit(scope: Scope, operand: Expr, target: Type, users: int = 2, is_explicit: bool = False) -> Ranked | None:
    """`users` is how many user-defined conversions may nest. C++ has one, and the library's constructors add one."""
    if operand.type is BRACES:
        return _from_braces(scope, operand, target)
    if target is DYNAMIC:
        return STANDARD, scope.world.to_python(operand)
    if operand.type is DYNAMIC:
        return STANDARD, late(scope, [operand], lambda inner, typed: cast(inner, typed[0], target), target)
    return standard(operand, target) or (_by_user(scope, operand, target, users, is_explicit) if users else None)


def bind(scope: Scope, operand: Expr, target: Type, users: int = 2) -> Ranked | None:
    """An argument as a parameter of the type `target` holds it."""
    if target.is_place:
        distance = distance_to(operand.type, target.plain)
        if distance is None or (operand.place is None and operand.is_fresh and target.plain.reference is target):
            return None
        return distance and STANDARD + distance, Expr(target, place_of(operand))
    is_mutable = isinstance(target, Reference) and target.kind == "&"
    found = implicit(scope, operand, target.plain, 0 if is_mutable else users)
    if found is None and is_mutable and isinstance(target.plain, Class) and "borrows" in target.plain.options:
        stand_in = target.plain.options["borrows"](scope, operand, target.plain)
        return stand_in and (USER, stand_in)
    if found is None or isinstance(target, Reference):
        return found
    is_sliced = isinstance(operand.type, Class) and STANDARD < found[0] < USER
    return found[0], owned(operand, target) if is_sliced else owned(found[1])


def converted(scope: Scope, operand: Expr, target: Type) -> Expr:
    found = bind(scope, operand, target)
    if found is None:
        raise Unknown(
            f"a conversion from '{operand.type}' to '{target}'",
            f"no conversion from '{operand.type}' to '{target}' is known",
        )
    return found[1]


def truth(scope: Scope, operand: Expr) -> Expr:
    type = operand.type
    if type is BOOL:
        return operand
    if type is DYNAMIC:
        return apply(BOOL, lambda value: value != 0 if isinstance(value, int | float) else value is not None, operand)
    if isinstance(type, Enum):
        return as_number(operand, BOOL)
    if type.layout.is_handle:
        run = operand.run
        return Expr(BOOL, lambda f: run(f) is not None)
    found = implicit(scope, operand, BOOL, is_explicit=True)
    return converted(scope, operand, BOOL) if found is None else found[1]


def cast(scope: Scope, operand: Expr, target: Type) -> Expr:
    """An explicit conversion."""
    source, plain = operand.type, target.plain
    if plain is VOID:
        return Expr(VOID, operand.run)
    if plain is BOOL:
        return truth(scope, operand)
    if all(is_number(each) or isinstance(each, Enum) for each in (source, plain)):
        return as_number(operand, plain)
    if isinstance(source, Pointer) and isinstance(plain, Pointer):
        if source.target.layout.is_object or not plain.target.layout.is_object:
            return Expr(plain, operand.run)
    if isinstance(target, Reference) and (
        distance_to(plain, source) is not None or distance_to(source, plain) is not None
    ):
        return operand.retyped(plain)
    if isinstance(plain, Class):
        return construct(scope, plain, [operand])
    found = implicit(scope, operand, plain.base if isinstance(plain, Enum) else plain, is_explicit=True)
    return converted(scope, operand, plain) if found is None else Expr(plain, found[1].run)


def _aggregate(scope: Scope, cls: Class, parts: Sequence[tuple[str, Expr]]) -> Ranked | None:
    members: list[tuple[str, Type]] = [
        ("", base) for base in cls.bases if any(isinstance(each, Class) and each.fields for each in base.ancestors)
    ]
    members += [(str(field.key), field.type) for _, field, _ in cls.fields]
    if len(parts) > len(members):
        return None
    steps: list[tuple[str, Closure]] = []
    for (designator, operand), (key, type) in zip(parts, members, strict=False):
        if designator:
            key, type = designator, dict(members)[designator]
        found = bind(scope, operand, type)
        if found is None:
            return None
        steps.append((key, found[1].run))
    zero = cls.layout.zero

    def run(f: Frame) -> Any:
        made = zero()
        for key, value in steps:
            made.update({key: value(f)} if key else {**value(f), "": cls})
        return made

    return USER, Expr(cls, run)


def _from_braces(scope: Scope, operand: Expr, target: Type) -> Ranked | None:
    arguments = [each for _, each in operand.parts]
    if not arguments:
        return (USER if isinstance(target, Class) else EXACT), apply(target, target.layout.zero)
    if isinstance(target, Class):
        if len(arguments) == 1 and distance_to(arguments[0].type, target) is not None:
            return bind(scope, arguments[0], target)
        if (option := target.option("from_items")) is not None and (element := range_of(target)) is not None:
            if (listed := as_range(scope, operand, element[0])) is not None:
                is_container = "is_view" not in target.options  # the real one may take no braced list
                return USER + listed[0] // 10 + is_container, apply(target, option[0](target), listed[1])
        if (
            len(arguments) > 1
            and target.option("is_box")
            and (held := _from_braces(scope, operand, target.arguments[0]))
        ):
            return USER + 2, apply(target, lambda value: [value], held[1])
        functions = target.own(CONSTRUCTOR)
        if not functions and target.layout.is_object and target.layout.copy is not None:
            if (made := _aggregate(scope, target, operand.parts)) is not None:
                return made
        if (made_by := select(Call(scope, target.name, arguments, [target]), functions)) is not None:
            return USER + 1, made_by.retyped(target)
    return implicit(scope, arguments[0], target, is_explicit=True) if len(arguments) == 1 else None


def guided(scope: Scope, template: Template, arguments: list[Expr]) -> Type:
    """The instance of a class template that is named without its arguments."""
    guide = template.options.get("guide")
    found: Type | None = None
    if guide is not None:
        found = template.instance(*guide(arguments))
    elif all(default is not None for _, _, _, default in template.parameters):
        found = template.instance(*template_arguments(template.scope, [each[3] for each in template.parameters]))
    if found is None:
        raise Unknown(f"the template arguments of '{template.name}'")
    return found


def construct(scope: Scope, type: Type, arguments: list[Expr]) -> Expr:
    """`type(arguments)`."""
    if not isinstance(type, Class):
        return cast(scope, arguments[0], type) if arguments else apply(type, type.layout.zero)
    if any(each.type is DYNAMIC for each in arguments):
        return late(scope, arguments, lambda inner, typed: construct(inner, type, typed), type)
    first = arguments[0] if len(arguments) == 1 else None
    if first is not None and distance_to(first.type, type) is not None:
        return owned(first, type)
    functions = type.own(CONSTRUCTOR)
    if not arguments and not any(
        isinstance(each, Function) and each.least == 0 and each.native is None for each in functions
    ):
        zero = type.layout.zero
        return apply(type, zero if functions else type.options.get("(blank)", zero))
    assert type.layout  # which gives a struct its "(blank)"
    if first is not None and first.type is BRACES and (listed := _from_braces(scope, first, type)) is not None:
        return listed[1]
    made = select(Call(scope, type.name, arguments, [type]), functions)
    if made is not None:
        return made.retyped(type)
    if first is not None:
        if (found := implicit(scope, first, type, is_explicit=True)) is not None:
            return owned(found[1])
        if type.layout.is_handle and (first.type.layout.is_handle or isinstance(first.type, Pointer)):
            return Expr(type, first.run)
    inherits = CONSTRUCTOR in functions or not (functions or type.layout.is_object)
    if type.bases and inherits:
        base, zero = construct(scope, type.bases[0], arguments), type.options.get("(blank)") or type.layout.zero
        return apply(type, (lambda part: {**zero(), **part, "": type}) if isinstance(zero(), dict) else same, base)
    raise no_match(Call(scope, type.name, arguments))


def _candidate(call: Call, function: Function, users: int) -> Candidate | None:
    this, ranks = call.this, []
    if function.name == CONSTRUCTOR and call.explicit:  # its class is given only for the sake of special forms
        call = call._replace(explicit=())
    if call.name.startswith("operator") and this is not None and function.name != CONVERSION:
        if function.is_member:
            ranks = [EXACT]
        elif "tree" not in function.declaration:
            call, this = call._replace(arguments=[this, *call.arguments]), None
    instance = deduce(function, call) if function.least <= len(call.arguments) <= function.most else None
    if instance is None:
        return None
    arguments = []
    for argument, type in zip(call.arguments, instance.parameters, strict=False):
        found = bind(call.scope, argument, type, users)
        if found is None:
            return None
        ranks.append(found[0])
        arguments.append(found[1])
    if function.is_library:
        return Candidate(instance, ranks, arguments, this)
    pairs = _constness(function, call)
    misfits, added = pairs.count((True, False)), pairs.count((False, True))
    return Candidate(instance, ranks, arguments, this, misfits, added)


def _constness(function: Function, call: Call) -> list[tuple[bool, bool]]:
    """For the object, and each argument that is taken by reference: whether it is out of reach, and is taken as const.

    A plain reference cannot reach what is const or temporary, and an rvalue reference reaches only what is temporary.
    """
    pairs = [(call.this.is_const, function.is_const)] if function.is_member and call.this is not None else []
    deduced = [["name", each[0]] for each in function.template]  # `T &` takes whatever it is given
    for argument, (node, _, _) in zip(call.arguments, function.parameters, strict=False):
        is_temporary = node[0] != "ptr" and (argument.is_fresh or argument.vacate is not None)
        if node[0] not in ("ref", "rref", "ptr") or node[1] in deduced:
            continue
        if node[0] == "rref":
            pairs.append((not is_temporary, False))
        elif is_const(node):
            pairs.append((argument.is_const, True))
        else:
            pairs.append((argument.is_const or is_temporary, False))
    return pairs


def _preference(candidate: Candidate) -> tuple[object, ...]:
    """Among equal matches: no template, no pack, the template that says most, and the least const."""
    function, types = candidate.instance.function, candidate.instance.parameters
    detail = len(str([each[0] for each in function.parameters]).split(",")) if function.template else 0
    mutable = sum(type.is_place for type in types)
    has_pack = function.most > len(function.parameters)
    return bool(function.template), has_pack, -detail, candidate.added_consts, -mutable, function.is_library


def _beats(one: Candidate, other: Candidate) -> bool:
    pairs = [(min(a, USER), min(b, USER)) for a, b in zip(one.ranks, other.ranks, strict=False)]
    if any(a != b for a, b in pairs):
        return all(a <= b for a, b in pairs)
    if one.ranks != other.ranks:
        return sum(one.ranks) < sum(other.ranks)
    types = [[each.plain for each in candidate.instance.parameters] for candidate in (one, other)]
    is_same = types[0] == types[1] and one.instance.scope.namespace == other.instance.scope.namespace
    return _preference(one) < _preference(other) or (is_same and _preference(one) == _preference(other))


def _exact_writer(call: Call, functions: Sequence[Entity]) -> Function | None:
    """A stream has dozens of `<<`, and nothing beats the library's member for exactly the operand's type."""
    for each in functions:
        if isinstance(each, Function) and each.is_member and each.is_library and not each.template and each.most == 1:
            with suppress(Unknown):
                if each.instance({}).parameters[0] is call.arguments[0].type:
                    return each
    return None


def _best(call: Call, functions: Sequence[Entity], users: int = 2, is_strict: bool = True) -> Candidate | None:
    viable: list[Candidate] = []
    doubt = None
    if call.name == "operator<<" and len(call.arguments) == 1 and (exact := _exact_writer(call, functions)):
        functions = [exact]
    for function in functions:
        if isinstance(function, Function) and not isinstance(function.native, Special):
            try:
                viable += filter(None, [_candidate(call, function, users)])
            except Unknown as unknown:
                doubt = doubt or unknown
    if len(viable) < 2 and doubt is None:
        return viable[0] if viable else None
    if call.explicit and not any(each.instance.function.name == CONSTRUCTOR for each in viable):
        # A function of the library may stand for a template whose arguments do not matter.
        viable = [each for each in viable if each.instance.function.template] or viable
    viable = [each for each in viable if not each.misfits] or viable
    viable.sort(key=lambda each: (sum(each.ranks), _preference(each)))
    if doubt is not None and is_strict and (not viable or max(viable[0].ranks, default=0) >= USER + 100):
        raise doubt  # what could not be read might be a better match
    for one in viable:
        if all(other is one or _beats(one, other) for other in viable):
            return one
    if not viable or viable[0].instance.function.is_library:  # the library's signatures only approach the real ones
        return viable[0] if viable else None
    raise Unknown(call.name, f"the call of '{call.name}' is ambiguous")


def select(call: Call, functions: Sequence[Entity]) -> Expr | None:
    specials = [each for each in functions if isinstance(each, Function) and isinstance(each.native, Special)]
    best = _best(call, functions, is_strict=not specials)
    for function in specials if best is None or max(best.ranks, default=0) >= USER else ():
        own = call._replace(owner=function.scope.owner)
        if call.name.startswith("operator") and call.this is not None and not function.is_member:
            own = call._replace(arguments=[call.this, *call.arguments], this=None)
        if (made := function.native.build(own)) is not None:
            return made  # type: ignore[no-any-return]
    return None if best is None else emit(call.scope, best)


def no_match(call: Call) -> Unknown:
    operands = (
        [call.this, *call.arguments] if call.this is not None and call.name.startswith("operator") else call.arguments
    )
    spelled = f"{call.name}({', '.join(each.type.name for each in operands)})"
    return Unknown(f"a call of {spelled}", f"no function is known for the call {spelled}")


def _overrider(instance: Instance) -> Closure:
    """Runs a virtual function as the class of its object has it."""
    known: dict[Class, Instance] = {}

    def run(frame: Frame) -> Any:
        if not isinstance(frame[0], dict):  # it is no struct, such as a dialect, so nothing derives from its class
            return instance.run(frame)
        cls = frame[0][""]
        if cls not in known:
            with cls.scope.world.lock:
                owners = [each for each in cls.ancestors if isinstance(each, Class)]
                functions = [each for owner in owners for each in owner.own(instance.function.name)]
                fitting = (
                    each.instance({})
                    for each in functions
                    if (each.most, each.is_const) == (instance.function.most, instance.function.is_const)
                    and not each.template
                )
                known[cls] = next(each for each in fitting if each.parameters == instance.parameters)
        return known[cls].run(frame)

    return run


def _knows_its_class(type: Type) -> bool:
    """Only a struct does. An object of the library, such as a dialect, is of the class that it is seen as."""
    return isinstance(type, Class) and type.option("layout") is None


def emit(scope: Scope, candidate: Candidate) -> Expr:
    made = _invoked(scope, candidate)
    steps, call = [each.write_back for each in candidate.arguments if each.write_back is not None], made.run

    def run(f: Frame) -> Any:
        result = call(f)
        for step in steps:
            step(f)
        return result

    function = candidate.instance.function
    if steps:
        made = Expr(made.type, run, None, made.is_fresh)
    return made.const_if(True) if not function.is_library and is_const(function.declaration.get("result")) else made


def _invoked(scope: Scope, candidate: Candidate) -> Expr:
    instance, this = candidate.instance, candidate.this
    function, runs = instance.function, [each.run for each in candidate.arguments]
    for at in range(len(runs), len(instance.parameters)):
        default = instance.scope.nested(unit=Unit()).expression(function.parameters[at][2])
        runs.append(converted(scope, default, instance.parameters[at]).run)
    has_this = function.is_member and function.name != CONSTRUCTOR
    if function.native is None:
        scope.unit.callees.append(instance.compiled)
        is_virtual = has_this and function.declaration.get("virtual") and this is not None and this.constant is None
        is_virtual = is_virtual and this is not None and _knows_its_class(this.type)
        first = this.run if this is not None and (has_this or "tree" in function.declaration) else nothing
        numbered = list(enumerate([first, *runs]))
        for slot, argument in enumerate(() if function.is_library else candidate.arguments, 1):
            if is_lent(argument, instance.parameters[slot - 1]):
                numbered[slot] = slot_of_place(slot), place_of(argument)
        run = _overrider(instance) if is_virtual else scope.world.runner(instance)
        return held_as(instance.result, framed(run, numbered))
    if has_this:
        if this is None:
            raise Unknown(function.title, f"'{function.title}' is called without an object")
        runs.insert(0, place_of(this) if function.declaration.get("mutates") else this.run)
    for node in function.declaration.get("implicit", ()):
        home = scope.with_names(instance.scope.names)
        runs.append(constant(VOID, IMPLICIT[bare(node[1])](home, *template_arguments(instance.scope, node[1][1]))).run)
    return held_as(instance.result, calling(instance.native, runs))
