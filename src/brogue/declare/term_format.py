"""The assembly format of a type or an attribute, as steps that each read and write one element."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.declare.parameters import Parameter
from brogue.ir.context import Context
from brogue.support.diagnostics import Error
from brogue.support.source import Source
from brogue.support.spelling import suggestion
from brogue.text.formats import language
from brogue.text.formats.directives import TERM_DIRECTIVES
from brogue.text.formats.language import Element, is_keyword, parse_format, space_before
from brogue.text.formats.slots import snake_case
from brogue.text.lexer import END, WORD
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.options import PrintOptions
from brogue.text.printing.term_printer import TermPrinter

Values = dict[str, Any]  # by field


class WithDefaults:
    """Stands for a term whose parameters are to be printed even where they have their defaults."""

    def __init__(self, term: Any) -> None:
        self._term = term

    def __getattr__(self, field: str) -> Any:
        return getattr(self._term, field)


def _is_shown(parameter: Parameter, term: object) -> bool:
    value = getattr(term, parameter.field)
    return value is not None if isinstance(term, WithDefaults) else parameter.is_present(value)


class Step:
    def __init__(self) -> None:
        self.parameters: Sequence[Parameter] = ()  # those that it reads
        self.space = ""  # written before it

    def parse(self, p: TermParser, values: Values) -> None:
        pass

    def accept(self, p: TermParser, values: Values) -> bool:
        """Read this step if it is there, as the first of an optional group."""
        self.parse(p, values)
        return any(each.is_present(values.get(each.field, each.default)) for each in self.parameters)

    def print(self, p: TermPrinter, term: Any) -> None:
        p.write(self.space)

    def is_present(self, term: Any) -> bool:
        return any(_is_shown(each, term) for each in self.parameters)

    @property
    def optional(self) -> bool:
        return all(each.optional for each in self.parameters)


class _Newline(Step):
    def print(self, p: TermPrinter, term: Any) -> None:
        p.newline()


class _Literal(Step):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def parse(self, p: TermParser, values: Values) -> None:
        p.expect(self.text)

    def accept(self, p: TermParser, values: Values) -> bool:
        return p.accept(self.text)

    def print(self, p: TermPrinter, term: Any) -> None:
        p.write(self.space + self.text)


class _Variable(Step):
    def __init__(self, owner: str, parameter: Parameter) -> None:
        super().__init__()
        self.owner = owner
        self.parameter = parameter
        self.parameters = (parameter,)
        self.kind = parameter.kind
        self.announced = False  # something before it, such as its key, says that it is there

    def parse(self, p: TermParser, values: Values) -> None:
        parameter = self.parameter
        try:
            value = self.kind.accept(p) if parameter.optional and not self.announced else self.kind.parse(p)
        except Error as error:
            if len(error.diagnostics) > 8:  # one more for each level would bury the first
                raise
            what = f"{self.owner} parameter '{parameter.name}' which is to be a `{self.kind.summary}`"
            raise error.followed_by(p.error(f"failed to parse {what}")) from None
        if value is not None:
            values[parameter.field] = value

    def accept(self, p: TermParser, values: Values) -> bool:
        self.parse(p, values)
        return self.parameter.field in values

    def print(self, p: TermPrinter, term: Any) -> None:
        value = getattr(term, self.parameter.field)
        if value is not None and (self.announced or _is_shown(self.parameter, term)):
            p.write(self.space)
            self.kind.print(p, value)


class _Custom(Step):
    """Static methods: `parse_x(p, *references)` returns what it binds; `print_x(p, term, *arguments)` gets all."""

    def __init__(self, reader: Any, writer: Any, arguments: list[tuple[Parameter | str, bool]]) -> None:
        super().__init__()
        self.reader = reader
        self.writer = writer
        self.arguments = [argument for argument, _ in arguments]
        self.inputs = [argument for argument, bound in arguments if not bound]
        self.parameters = [argument for argument, bound in arguments if bound and isinstance(argument, Parameter)]

    def accept(self, p: TermParser, values: Values) -> bool:
        start = p.start
        inputs = [each if isinstance(each, str) else values.get(each.field, each.default) for each in self.inputs]
        result = self.reader(p, *inputs)
        results = [result] * len(self.parameters) if result is None or len(self.parameters) < 2 else result
        for parameter, value in zip(self.parameters, results, strict=True):
            if value is not None:
                values[parameter.field] = value
            elif not parameter.optional:
                raise p.error(f"custom parser failed to parse parameter '{parameter.name}'", start)
        return result is not None

    def parse(self, p: TermParser, values: Values) -> None:
        self.accept(p, values)

    def print(self, p: TermPrinter, term: Any) -> None:
        p.write(self.space)
        arguments = [each if isinstance(each, str) else getattr(term, each.field) for each in self.arguments]
        self.writer(p, term, *arguments)


class _Params(Step):
    """Values between commas."""

    keyed: bool = False

    def __init__(self, members: list[Step]) -> None:
        super().__init__()
        self.members = members
        self.parameters = [member.parameters[0] for member in members]

    def parse(self, p: TermParser, values: Values) -> None:
        comma_due = False
        for i, member in enumerate(self.members):
            if comma_due and not p.accept(","):
                if all(later.optional for later in self.members[i:]):
                    return
                p.expect(",")
            comma_due = member.accept(p, values)

    def print(self, p: TermPrinter, term: Any) -> None:
        present = [member for member in self.members if member.is_present(term)]
        for i, member in enumerate(present):
            p.write(", " if i else self.space)
            p.write(f"{member.parameters[0].name} = " if self.keyed else "")
            member.print(p, term)


class _Struct(_Params):
    """`name = value` pairs, in any order."""

    keyed = True

    def parse(self, p: TermParser, values: Values) -> None:
        if self.optional and p.kind != WORD:
            return
        unseen = {member.parameters[0].name: member for member in self.members}
        all_required = not any(member.optional for member in self.members)
        self._entry(p, values, unseen)
        while unseen if all_required else p.spelling == ",":
            p.expect(",")
            self._entry(p, values, unseen)
        for name, member in unseen.items():
            if not member.optional:
                raise p.error(f"struct is missing required parameter: {name}")

    def _entry(self, p: TermParser, values: Values, unseen: dict[str, Step]) -> None:
        key = p.accept_keyword()
        if key is None:
            raise p.error("expected valid keyword").followed_by(p.error("expected a parameter name in struct"))
        p.expect("=")
        if key not in unseen:
            raise p.error(f"duplicate or unknown struct parameter name: {key}")
        unseen.pop(key).parse(p, values)


class _Group(Step):
    def __init__(self, then: list[Step], otherwise: list[Step], anchor: Step) -> None:
        super().__init__()
        self.then = then
        self.otherwise = otherwise
        self.anchor = anchor
        self.inverted = anchor in otherwise
        self.first = next(i for i, step in enumerate(then) if not _is_whitespace(step))

    def parse(self, p: TermParser, values: Values) -> None:
        for step in self.then[self.first + 1 :] if self.then[self.first].accept(p, values) else self.otherwise:
            step.parse(p, values)

    def print(self, p: TermPrinter, term: Any) -> None:
        for step in self.then if self.anchor.is_present(term) != self.inverted else self.otherwise:
            step.print(p, term)


def _is_whitespace(step: Step) -> bool:
    return type(step) in (Step, _Newline)


def _flat(steps: list[Step]) -> list[Step]:
    inner = [_flat(step.then + step.otherwise) if isinstance(step, _Group) else [step] for step in steps]
    return [step for each in inner for step in each]


def may_mislead(steps: list[Step]) -> bool:
    """Whether a parameter that is left out could make a reader take the next one for it."""
    values = [step for step in _flat(steps) if step.parameters]
    if any(isinstance(step, _Custom) for step in values):
        return False  # what a hook prints and reads is its own affair
    unkeyed = [each for step in values if not isinstance(step, _Struct) for each in step.parameters]
    return sum(len(step.parameters) for step in values) > 1 and any(each.optional for each in unkeyed)


def reads_back(steps: list[Step], term: Any, context: Context) -> bool:
    """Whether what `steps` print of `term` gives each parameter its value again."""
    writer = TermPrinter(PrintOptions())
    for step in steps:
        step.print(writer, term)
    text = writer.finish(False)
    reader, values = TermParser(context, Source("<term>", text), 0, len(text)), dict[str, Any]()
    try:
        reader.advance()
        for step in steps:
            step.parse(reader, values)
    except Error:
        return False
    # A nested term may come back as text, or as a new distinct one, so only whether each is there is compared.
    return reader.kind == END and all(
        each.is_present(values.get(each.field, each.default)) == each.is_present(getattr(term, each.field))
        for step in _flat(steps)
        for each in step.parameters
    )


class _Compiler:
    def __init__(self, cls: type, owner: str, parameters: Sequence[Parameter]) -> None:
        self.cls = cls
        self.owner = owner
        self.parameters = {each.name: each for each in parameters}
        self.bound: set[str] = set()
        self.space_due = True
        self.after_punctuation = False

    def sequence(self, elements: list[Element]) -> list[Step]:
        steps = [self.step(element) for element in elements]
        visible = [step for step in steps if not _is_whitespace(step)]
        for step, following in zip(visible, visible[1:], strict=False):
            has_optional = isinstance(step, _Struct) and any(each.optional for each in step.parameters)
            if has_optional and isinstance(following, _Literal) and following.text == ",":
                raise Error("`struct` directive with optional parameters cannot be followed by a comma literal")
        return steps

    def step(self, element: Element) -> Step:
        text = element.text
        if element.kind == language.GROUP:
            return self.group(element)
        if element.kind == language.WHITESPACE:
            step = _Newline() if text == "\n" else Step()
            step.space = text
            self.space_due, self.after_punctuation = False, self.after_punctuation or not text
        elif element.kind == language.LITERAL:
            step = _Literal(text)
            step.space = " " if self.space_due and space_before(text, self.after_punctuation) else ""
            self.space_due, self.after_punctuation = text not in ("<", "(", "{", "["), not is_keyword(text)
        else:
            step = self.value(element)
            step.space = " " if self.space_due or not self.after_punctuation else ""
            self.space_due, self.after_punctuation = True, False
        return step

    def value(self, element: Element) -> Step:
        if element.kind == language.VARIABLE:
            return _Variable(self.owner, self.bind(element.text))
        if element.kind == language.CUSTOM:
            return self.custom(element)
        if _is_directive(element, "params"):
            return _Params(self.all_parameters())
        if _is_directive(element, "struct"):
            return self.struct(element.children)
        if _is_directive(element, "qualified"):
            step = self.value(element.children[0]) if len(element.children) == 1 else None
            if not isinstance(step, _Variable):
                raise Error("`qualified` argument list expected a variable")
            step.kind = step.kind.qualified()
            return step
        if _is_directive(element, "ref") or element.kind == language.STRING:
            raise Error(f"{'`ref` is' if element.children else 'strings are'} only allowed inside custom directives")
        raise Error(f"unsupported directive kind: '{element.text or element.kind}'")

    def find(self, name: str) -> Parameter:
        if name not in self.parameters:
            raise Error(f"{self.owner} has no parameter named '{name}'{suggestion(name, self.parameters)}")
        return self.parameters[name]

    def bind(self, name: str) -> Parameter:
        parameter = self.find(name)
        if name in self.bound:
            raise Error(f"duplicate parameter '{name}'")
        self.bound.add(name)
        return parameter

    def all_parameters(self) -> list[Step]:
        names = [name for name, parameter in self.parameters.items() if not parameter.is_self_type]
        return [_Variable(self.owner, self.bind(name)) for name in names]

    def struct(self, arguments: list[Element]) -> Step:
        whole = len(arguments) == 1 and _is_directive(arguments[0], "params")
        members = self.all_parameters() if whole else [self.value(argument) for argument in arguments]
        if not arguments:
            raise Error("`struct` argument list expected a parameter or directive")
        for member in members:
            if isinstance(member, _Variable):
                member.announced = True
            elif not isinstance(member, _Custom) or len(member.parameters) != 1:
                raise Error("`struct` can only contain parameters, and `custom` directives with a single parameter")
        return _Struct(members)

    def custom(self, element: Element) -> Step:
        suffix = snake_case(element.text)
        built_in_reader, built_in_writer = TERM_DIRECTIVES.get(element.text, (None, None))
        reader = getattr(self.cls, f"parse_{suffix}", built_in_reader)
        writer = getattr(self.cls, f"print_{suffix}", built_in_writer)
        if reader is None or writer is None:
            hook = f"parse_{suffix}" if reader is None else f"print_{suffix}"
            raise Error(f"custom<{element.text}> needs a static method named '{hook}'")
        arguments = [self.argument(argument) for argument in element.children]
        if hasattr(reader, "for_arguments"):  # an overloaded directive
            reader, writer = reader.for_arguments(arguments)
        return _Custom(reader, writer, arguments)

    def argument(self, element: Element) -> tuple[Parameter | str, bool]:
        """An argument of a custom directive, and whether the directive reads it."""
        if element.kind == language.STRING:
            return element.text, False
        if element.kind == language.VARIABLE:
            return self.bind(element.text), True
        if not _is_directive(element, "ref") or [each.kind for each in element.children] != [language.VARIABLE]:
            raise Error("an argument of a custom directive must be a parameter, `ref` of one, or a string")
        parameter = self.find(element.children[0].text)
        if parameter.name not in self.bound and not parameter.is_self_type:
            raise Error(f"parameter '{parameter.name}' must be bound before it is referenced")
        return parameter, False

    def group(self, element: Element) -> Step:
        spacing = self.space_due, self.after_punctuation
        then = self.sequence(element.children)
        self.space_due, self.after_punctuation = spacing  # MLIR spaces what follows as if the group were absent
        otherwise = self.sequence(element.otherwise)
        steps = then + otherwise
        anchor = steps[[each.anchor for each in element.children + element.otherwise].index(True)]
        first = next((step for step in then if not _is_whitespace(step)), None)
        if first is None or isinstance(first, _Group):
            raise Error("first parsable element of an optional group must be a literal, variable, or custom directive")
        if not anchor.parameters:
            raise Error("optional group anchor must be a parameter or directive")
        if not all(step.optional for step in steps):
            raise Error("parameters in an optional group must be optional")
        if isinstance(anchor, _Variable) and anchor is not first:
            anchor.announced = True
        return _Group(then, otherwise, anchor)


def _is_directive(element: Element, name: str) -> bool:
    return element.kind == language.DIRECTIVE and element.text == name


def compile_format(cls: type, owner: str, parameters: Sequence[Parameter], syntax: str) -> list[Step]:
    """`owner` names the class in messages. Raises an Error without a position."""
    elements = parse_format(syntax)
    if any(element.anchor for element in elements):
        raise Error("`^` can only mark an element of an optional group")
    compiler = _Compiler(cls, owner, parameters)
    steps = compiler.sequence(elements)
    for parameter in parameters:
        if parameter.name not in compiler.bound and not parameter.is_self_type:
            raise Error(f"format is missing reference to parameter: {parameter.name}")
    return steps
