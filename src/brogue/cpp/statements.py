"""Compiles statements, declarations, and the expressions that only make a value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Final

from brogue.cpp.aliasing import is_lent
from brogue.cpp.calls import arguments_of, field_of, this_of
from brogue.cpp.classes import destructor_of, reads_other_fields
from brogue.cpp.closures import Branch, choosing, in_order, reading, returning, setting
from brogue.cpp.conversions import as_number, distance_to
from brogue.cpp.deduction import range_of
from brogue.cpp.errors import FAULTS, Exhausted, Unknown
from brogue.cpp.functions import AUTO, Callee, given, has_auto, is_const
from brogue.cpp.limits import allocate, thread
from brogue.cpp.limits import step as take_step
from brogue.cpp.lookup import bare, evaluated, expanded, find, mentioned, named, spelled
from brogue.cpp.overloads import cast, construct, converted, guided, truth
from brogue.cpp.reading import Declaration, Node
from brogue.cpp.scopes import EXPRESSIONS, STATEMENTS, Class, Field, Scope, Template, Variable, handles
from brogue.cpp.types import (
    BOOL,
    BRACES,
    LONG,
    PRIMITIVES,
    SIZE,
    TEXT,
    VOID,
    Closure,
    Enum,
    Expr,
    Frame,
    Integer,
    Native,
    Pointer,
    Type,
    allocated,
    apply,
    constant,
    held_as,
    is_number,
    nothing,
    place_of,
)

BREAK: Final = (None, "break")
CONTINUE: Final = (None, "continue")
_DISCARDED: Final = -1  # the slot for the value of an expression statement


@handles(EXPRESSIONS, "int", "float")
def _number(scope: Scope, value: float, type: str) -> Expr:
    return constant(PRIMITIVES[type], value)


@handles(EXPRESSIONS, "str")
def _string(scope: Scope, text: str) -> Expr:
    return constant(TEXT, text)


@handles(EXPRESSIONS, "given")
def _given(scope: Scope, operand: Expr) -> Expr:
    return operand


@handles(EXPRESSIONS, "text")
def _text(scope: Scope, text: str) -> Expr:
    return scope.expression(["braces", None, []] if text == "{}" else scope.tree("expression", text))


@handles(EXPRESSIONS, "unread")
def _unread(scope: Scope, text: str) -> Expr:
    raise Unknown(text, f"the C++ '{text}' cannot be read")


@handles(EXPRESSIONS, "endless")
def _endless(scope: Scope) -> Expr:
    raise Exhausted("the limit on the text that macros expand to")


@handles(EXPRESSIONS, "cast")
def _cast(scope: Scope, type: Node, node: Node) -> Expr:
    if type[0] == "name" and not any(isinstance(each, Type | Template) for each in find(scope, type[1:])[1]):
        if node[0] == "unary" and node[1] in "+-*&":  # `(a) - b` looks like a cast
            return scope.expression(["binary", node[1], type, node[2]])
        return scope.expression(["call", type, [node]])
    made = cast(scope, scope.expression(node), scope.type(type))
    return made.retyped(made.type).const_if(is_const(type)) if type[0] in ("ref", "ptr") else made


@handles(EXPRESSIONS, "sizeof")
def _sizeof(scope: Scope, node: Node) -> Expr:
    type = scope.type(node)
    if not is_number(type):
        raise Unknown(f"sizeof({type})")
    return constant(
        SIZE, max(type.width // 8, 1) if isinstance(type, Integer) else {"float": 4, "double": 8}[type.name]
    )


@handles(EXPRESSIONS, "count")
def _count(scope: Scope, node: Node) -> Expr:
    return constant(SIZE, len(scope.names[node[1]].members))


@handles(EXPRESSIONS, "new")
def _new(scope: Scope, type: Node, nodes: list[Node]) -> Expr:
    made = _initial(scope, type, "(" if not nodes or scope.type(type).find("(constructor)") else "{", nodes)  # type: ignore[attr-defined]
    return Expr(made.type.pointer, allocated(made))


@handles(EXPRESSIONS, "new_array")
def _new_array(scope: Scope, type: Node, count: Node) -> Expr:
    element = scope.type(type)
    if element.layout.is_object or element.pointer is TEXT:
        raise Unknown(f"a new array of '{element}'")
    zero, size = element.layout.zero, converted(scope, scope.expression(count), SIZE)
    return apply(element.pointer, lambda length: ([zero() for _ in range(allocate(length))], 0), size)


@handles(EXPRESSIONS, "braces")
def _braces(scope: Scope, type: Node | None, nodes: list[Node]) -> Expr:
    if type is not None:
        return _initial(scope, type, "{", nodes)
    made = Expr(BRACES, nothing)
    made.parts = [
        (node[1], inner.expression(node[2])) if node[0] == "designated" else ("", inner.expression(node))
        for inner, node in expanded(scope, nodes)
    ]
    return made


def deduced(scope: Scope, node: Node, value: Expr) -> Type:
    """The type of a variable that is declared with `auto`."""
    if value.type is BRACES and value.parts:
        listed: Type = scope.world.library("llvm::SmallVector", value.parts[0][1].type)
        return listed
    if node[0] not in ("ref", "rref"):
        return value.type
    return value.type.reference if node[1][0] != "const" and value.place is not None else value.type.borrowed


def _declared(scope: Scope, node: Node, style: str, nodes: list[Node]) -> tuple[Type, Expr]:
    """The type of a variable, and what it holds at first."""
    if style == "{" and not (has_auto(node) and len(nodes) == 1):
        arguments = [_braces(scope, None, nodes)]
    else:
        arguments = arguments_of(scope, nodes)
    core = node[1] if node[0] == "const" else node
    entity = named(scope, core[1:]) if core[0] == "name" and not has_auto(node) else None
    if has_auto(node):
        type = deduced(scope, node, arguments[0])
    else:
        type = guided(scope, entity, arguments) if isinstance(entity, Template) else scope.type(node)
    if node[0] == "array" and arguments and arguments[0].type is TEXT:
        type = TEXT
    if isinstance(type, Class) and "is_view" in type.options and len(arguments) == 1 and arguments[0].place is not None:
        if (
            distance_to(arguments[0].type, type.arguments[0]) is not None
        ):  # it sees what is assigned to the element later
            return type, Expr(type, _viewing(arguments[0].place))
    if style in ("=", "{") or type.plain is not type:
        value = converted(scope, arguments[0], type)
        return type, value.retyped(value.type).const_if(True) if arguments[0].is_const else value
    return type, construct(scope, type, arguments)


class _OneElement(Sequence[Any]):
    def __init__(self, place: Any) -> None:
        self.place = place

    def __len__(self) -> int:
        return 1

    def __getitem__(self, index: Any) -> Any:
        return [self.place[0][self.place[1]]][index]


def _viewing(place: Closure) -> Closure:
    return lambda f: _OneElement(place(f))


@handles(EXPRESSIONS, "initial")
def _initial(scope: Scope, node: Node, style: str, nodes: list[Node]) -> Expr:
    type, value = _declared(scope, node, style, nodes)
    return value if type.plain is not type else Expr(type, value.run)


def parts_of(value: Expr) -> list[Expr]:
    """What a structured binding names."""
    type = value.type
    assert isinstance(type, Class)
    if (option := type.option("parts")) is not None:
        return [field_of(value, Field(each, at)) for at, each in enumerate(option[0](option[1]))]
    return [field_of(value, field) for _, field, _ in type.fields]


def _is_const_variable(node: Node, type: Type, value: Expr) -> bool:
    """`auto &` and a deduced pointer keep the const of what they are given."""
    return is_const(node) or (
        has_auto(node) and value.is_const and (type.plain is not type or isinstance(type, Pointer))
    )


def _referring(type: Type, value: Expr) -> tuple[Type, Expr]:
    """A constant reference to a variable holds its place, so that it sees what is assigned there later."""
    if not is_lent(value, type):
        return type, value
    return type.plain.place, Expr(type.plain, place_of(value)).const_if(value.is_const)


def _bind(scope: Scope, node: Node, name: str | list[str], type: Type, value: Expr) -> Closure:
    variable = scope.declare(name if isinstance(name, str) else "", type, _is_const_variable(node, type, value))
    steps = [setting(variable.slot, value.run)]
    if not isinstance(name, str):
        parts = parts_of(variable.seen_from(scope.unit))
        option = type.plain.option("parts") if isinstance(type.plain, Class) else None
        kinds = [type] * len(parts) if option is None else option[0](option[1])
        for each, part, kind in zip(name, parts, kinds, strict=True):
            is_reference = kind.is_place or type.plain is not type
            is_shared = is_reference and part.place is not None and not part.type.layout.is_object
            held = scope.declare(each, part.type.place if is_shared else part.type.borrowed)
            steps.append(setting(held.slot, place_of(part) if is_shared else part.run))
    return in_order(steps)


def _is_state(type: Type) -> bool:
    """A lambda's value is the frame of one call, so it cannot be kept for the next."""
    return type.plain is type and not isinstance(type, Callee)


def _made_once(type: Type, value: Expr) -> Expr:
    """A reference to a static variable, which gets its value when its declaration is first reached."""
    cell: list[Any] = []
    make, is_object = value.run, type.layout.is_object

    def run(f: Frame) -> Any:
        if not cell:
            cell.append(make(f))
        return cell[0] if is_object else (cell, 0)

    return Expr(type, run)


@handles(STATEMENTS, "declare")
def _declare(scope: Scope, variables: list[Node], is_static: bool) -> Closure:
    steps = []
    for node, name, style, nodes in variables:
        if nodes[:1] and nodes[0][0] == "lambda" and name in mentioned(nodes) and not has_auto(node):
            variable = scope.declare(name, scope.type(node))  # the lambda calls itself through it
            steps.append(setting(variable.slot, _declared(scope, node, style, nodes)[1].run))
            continue
        type, value = _declared(scope, node, style, nodes)
        if (is_static or (node[0] == "const" and value.constant)) and node[0] == "const" and isinstance(name, str):
            try:
                scope.names[name] = constant(type.plain, value.run({0: None}))
                continue
            except FAULTS:
                pass  # it depends on a variable, so it is worked out each time
        type, value = _referring(type, value)
        if is_static and not is_const(node) and isinstance(name, str) and _is_state(type):
            type, value = type.reference, _made_once(type, value)
        steps.append(_bind(scope, node, name, type, value))
    return in_order(steps)


def _with_cleanup(body: Closure, slot: int, destroy: Native) -> Closure:
    def run(f: Frame) -> Any:
        outcome = body(f)
        destroy(f[slot])
        return outcome

    return run


def _one_variable_each(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        if node[0] == "declare":
            yield from (["declare", node[1], [each], node[3]] for each in node[2])
        else:
            yield node


def _sequence(scope: Scope, nodes: list[Node]) -> Closure:
    steps, nodes = [], list(_one_variable_each(nodes))
    for at, node in enumerate(nodes):
        try:
            steps.append(scope.statement(node))
            variable = (
                scope.names.get(node[2][0][1]) if node[0] == "declare" and isinstance(node[2][0][1], str) else None
            )
            if isinstance(variable, Variable) and (destroy := destructor_of(variable.type)) is not None:
                return in_order([*steps, _with_cleanup(_sequence(scope, nodes[at + 1 :]), variable.slot, destroy)])
        except (Unknown, *FAULTS) as fault:
            return in_order([*steps, scope.refusal(fault)])
    return in_order(steps)


@handles(STATEMENTS, "block")
def _block(scope: Scope, nodes: list[Node]) -> Closure:
    labels = [at for at, node in enumerate(nodes) if node[0] == "label"]
    return _labelled(scope.nested(), nodes, labels) if labels else _sequence(scope.nested(), nodes)


def _labelled(scope: Scope, nodes: list[Node], labels: list[int]) -> Closure:
    """A block that a `goto` inside it may leave for one of its labels. Each label is known by the outcome for it."""
    jumps = {(None, "goto", nodes[at][2]): number for number, at in enumerate(labels, 1)}
    scope.names |= {f"{jump[2]}:": jump for jump in jumps}
    parts = [_sequence(scope, nodes[start + 1 : end]) for start, end in pairwise([-1, *labels, len(nodes)])]

    def run(f: Frame) -> Any:
        at = 0
        while at < len(parts):
            outcome = parts[at](f)
            if outcome is not None and (len(outcome) < 3 or outcome not in jumps):
                return outcome
            at = at + 1 if outcome is None else jumps[outcome]
            take_step()
        return None

    return run


@handles(STATEMENTS, "goto")
def _goto(scope: Scope, label: str) -> Closure:
    jump = scope.names.get(f"{label}:")
    if jump is None:
        raise Unknown("goto", f"the jump to '{label}' leads into a block")
    return lambda f: jump


@handles(STATEMENTS, "label")
def _label(scope: Scope, name: str) -> Closure:
    """Only a `switch` leaves one to this, and no jump to it is compiled."""
    return nothing


@handles(STATEMENTS, "expr")
def _expression(scope: Scope, node: Node) -> Closure:
    value = scope.expression(node)
    if value.is_fresh and isinstance(value.type, Class) and (destroy := destructor_of(value.type)) is not None:
        value = apply(VOID, destroy, value)
    return setting(*getattr(value.run, "assigned", (_DISCARDED, value.run)))


@handles(STATEMENTS, "local")
def _local(scope: Scope, table: dict[str, list[Declaration]]) -> Closure:
    for name, declarations in sorted(table.items(), key=lambda item: item[1][0]["kind"] == "using"):
        for each in declarations:
            if each["kind"] == "directive":
                scope.directives += (spelled(each["target"][1:]),)
            else:
                scope.names[name] = scope.nested().entities(each)
    return nothing


@handles(STATEMENTS, "return")
def _return(scope: Scope, node: Node | None) -> Closure:
    unit = scope.unit
    value = constant(VOID, None) if node is None else scope.expression(node)
    if unit.result is None:
        unit.result = deduced(scope, unit.result_node, value)
    variable = scope.names.get(node[1]) if node is not None and node[0] == "name" and isinstance(node[1], str) else None
    if isinstance(variable, Variable) and variable.type is unit.result and variable.depth == unit.depth:
        run = reading(variable.slot)  # a local variable is moved
    else:
        run = value.run if unit.result is VOID else converted(scope, value, unit.result).run
    return returning(run)


@handles(STATEMENTS, "break")
def _break(scope: Scope) -> Closure:
    return lambda f: BREAK


@handles(STATEMENTS, "continue")
def _continue(scope: Scope) -> Closure:
    return lambda f: CONTINUE


def _subject(scope: Scope, node: Node) -> Expr:
    """The value of a condition, which may declare a variable."""
    if node[0] != "declare":
        return scope.expression(node)
    declare = scope.statement(node)
    value = scope.expression(["name", node[2][0][1]])
    read = value.run
    return Expr(value.type, lambda f: declare(f) or read(f), None, False)


def _branch(scope: Scope, node: Node) -> Branch:
    return scope.later(lambda inner: inner.statement(node))


@handles(STATEMENTS, "if")
def _if(
    scope: Scope, start: Node | None, condition: Node, then: Node | None, otherwise: Node | None, is_constant: bool
) -> Closure:
    scope = scope.nested()
    steps = [] if start is None else [scope.statement(start)]
    subject = truth(scope, _subject(scope, condition))
    if is_constant:
        then, otherwise = then if evaluated(scope, given(subject)).value else otherwise, None
        subject = constant(BOOL, True)
    yes, no = (None if each is None else _branch(scope, each) for each in (then, otherwise))
    return in_order([*steps, choosing(subject.run, yes, no)])


@handles(STATEMENTS, "loop")
def _loop(
    scope: Scope, start: Node | None, condition: Node | None, update: Node | None, node: Node, tests_first: bool
) -> Closure:
    scope = scope.nested()
    begin = nothing if start is None else scope.statement(start)
    test: Closure = bool if condition is None else truth(scope, _subject(scope, condition)).run
    step, body = nothing if update is None else scope.expression(update).run, _branch(scope, node)

    def run(f: Frame) -> Any:
        budget = thread.budget
        begin(f)
        goes_on = not tests_first or test(f)
        while goes_on:
            budget.steps -= 1
            if budget.steps < 0:
                budget.check()
            outcome = body.run(f)
            if outcome is not None and outcome is not CONTINUE:
                return None if outcome is BREAK else outcome
            step(f)
            goes_on = test(f)
        return None

    return run


@handles(STATEMENTS, "each")
def _each(scope: Scope, variable: Node, source: Node, node: Node) -> Closure:
    scope = scope.nested()
    subject = scope.expression(source)
    if subject.type is BRACES:
        subject = converted(scope, subject, deduced(scope, AUTO, subject))
    found = range_of(subject.type)
    if found is None:
        raise Unknown(f"the elements of '{subject.type}'")
    items, sequence, index = apply(VOID, found[1], subject).run, scope.unit.new_slot(), scope.unit.new_slot()
    read: Closure = lambda f: f[sequence][f[index]]  # noqa: E731
    element = Expr(found[0], read, lambda f: (f[sequence], f[index]))
    if found[0].plain is not found[0]:
        element = held_as(found[0], element.run)
    bind = _bind(scope, variable[0], variable[1], *_referring(*_declared(scope, variable[0], "=", [given(element)])))
    body, steps = _branch(scope, node), vars(bind)["steps"]
    slot = steps[0][1] if len(steps) == 1 and steps[0][0] is read else None  # if it holds each element as it is

    def run(f: Frame) -> Any:
        budget = thread.budget
        values = f[sequence] = items(f)
        for at in range(len(values)):
            budget.steps -= 1
            if budget.steps < 0:
                budget.check()
            if slot is None:
                f[index] = at
                bind(f)
            else:
                f[slot] = values[at]
            outcome = body.run(f)
            if outcome is not None and outcome is not CONTINUE:
                return None if outcome is BREAK else outcome
        return None

    return run


@handles(STATEMENTS, "switch")
def _switch(scope: Scope, start: Node | None, condition: Node, nodes: list[Node]) -> Closure:
    scope = scope.nested()
    before = [] if start is None else [scope.statement(start)]
    subject = _subject(scope, condition)
    subject = subject if isinstance(subject.type, Enum | Integer) else cast(scope, subject, LONG)
    labels: dict[object, int] = {}
    steps: list[Branch] = []
    for node in nodes:
        if node[0] == "case":
            labels[node[2] and as_number(constant(*evaluated(scope, node[2])), subject.type).run({})] = len(steps)
        else:
            steps.append(
                Branch(scope.guarded(partial(Scope.statement, node=node)))
                if node[0] in ("declare", "local")
                else _branch(scope, node)
            )
    read, default = subject.run, labels.pop(None, len(steps))

    def run(f: Frame) -> Any:
        for at in range(labels.get(read(f), default), len(steps)):
            outcome = steps[at].run(f)
            if outcome is not None:
                return None if outcome is BREAK else outcome
        return None

    return in_order([*before, run])


def _initializer(scope: Scope, cls: Class, name: Node, style: str, nodes: list[Node]) -> Closure:
    this = this_of(scope)
    assert this is not None
    member = cls.own(bare(name[-1]))
    if member and isinstance(member[0], Field):
        key, read = member[0].key, _declared(scope, given(member[0].type), style, nodes)[1].run
        return lambda f: f[0].__setitem__(key, read(f))
    base = next((each for each in cls.ancestors if each.name.partition("<")[0].endswith(bare(name[-1]))), None)
    read = _declared(scope, name if base is None else given(base), style, nodes)[1].run
    if "(blank)" in cls.options:
        return lambda f: f[0].update(read(f), **{"": cls})
    return setting(0, read)


@handles(STATEMENTS, "construct")
def _construct(scope: Scope, initializers: list[Node], node: Node) -> Closure:
    """The body of a constructor, which makes its object and returns it."""
    cls = scope.owner
    assert cls is not None
    zero = cls.layout.zero
    order = [name for name, _, _ in cls.fields]
    listed = [(scope, each) for each in initializers]
    stated = {bare(each[0][-1]) for each in initializers}
    if cls.name.partition("<")[0].rpartition("::")[2] not in stated:  # or else another constructor does the work
        in_class = scope.nested(names=cls.scope.names | {"this": scope.names["this"]})
        listed += [
            (in_class, [["name", name], each["style"], each["arguments"]])
            for name, _, each in cls.fields
            if name not in stated and reads_other_fields(cls, each)
        ]
    listed.sort(key=lambda pair: order.index(pair[1][0][-1]) if pair[1][0][-1] in order else -1)
    steps = [_initializer(inner, cls, *each) for inner, each in listed]
    blank, body = cls.options.get("(blank)", zero), in_order([*steps, scope.statement(node)])

    def run(f: Frame) -> Any:
        f[0] = blank()
        body(f)
        return (f[0],)

    return run
