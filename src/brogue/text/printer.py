"""Prints an op and all inside it."""

from __future__ import annotations

from typing import Final, final

from brogue.analysis.verifier import is_verifying, verify
from brogue.ir.core import Operation, parent_of, render_html, render_op, render_op_in_message, result_count, results_of
from brogue.ir.resources import external_resources_of
from brogue.ir.signatures import SignatureTable
from brogue.support.collector import PausedCollector
from brogue.support.diagnostics import Error, emit
from brogue.support.interning import remember
from brogue.support.limits import RoomToRecurse
from brogue.text.formats.ambiguity import A_BLOCK, A_STRING, A_VALUE
from brogue.text.formats.op_syntax import NoCustomForm, Syntax, syntax_of
from brogue.text.printing.highlight import highlight
from brogue.text.printing.names import Names
from brogue.text.printing.op_printer import OpPrinter
from brogue.text.printing.options import PrintOptions

_HOLE: Final = "\1"  # starts what stands for an operand's name while a form is made


@final
class _Form:
    """The text of all ops of one signature: `texts`, with the names of these operands between them.

    `twins` are the pairs of operands that were one value in the op that gave the form. It serves only ops like that.
    """

    def __init__(self, pieces: list[str], syntax: Syntax | None, twins: list[tuple[int, int]]) -> None:
        self.twins = twins
        self.syntax = syntax  # None for the generic form
        self.texts: list[str] = []
        self.operands: list[int] = []
        start = 0
        for at, piece in enumerate(pieces):
            if piece.startswith(_HOLE):
                self.texts.append("".join(pieces[start:at]))
                self.operands.append(int(piece[1:]))
                start = at + 1
        self.last = "".join(pieces[start:])

    def fits(self, op: Operation) -> bool:
        for first, second in self.twins:
            if op._uses[first].value is not op._uses[second].value:
                return False
        return True


@final
class Printer(OpPrinter):
    def __init__(self, options: PrintOptions, names: Names) -> None:
        super().__init__(options, names)
        self._settled: dict[Operation, bool] = {}  # ops further on, of which `_reads_back` has been asked
        self._forms = SignatureTable()
        self._refused: set[Operation] = set()  # so that an op around them does not try them again

    def op_syntax(self, op: Operation) -> None:
        """The second op of a signature gives a form, which the later ones fill in."""
        if op._parts.regions or op._parts.successors or (self.marks is not None and op in self._refused):
            self._spell_out(op)
            return
        signature = self._forms.find(op)
        form = signature.answer
        if isinstance(form, _Form) and form.fits(op):
            self._fill_in(form, op)
        elif form is None or not self._can_give_form(op):
            signature.answer = True
            self._spell_out(op)
        else:
            form = signature.answer = self._form_of(op)
            self._fill_in(form, op)

    def _spell_out(self, op: Operation) -> None:
        syntax = self._custom_syntax(op)
        if syntax is None:
            self.generic_op(op)
        else:
            out, start, indent = self.out, len(self.out), self.indent
            out.append(self._name(syntax))
            try:
                syntax.print(self, op)
            except NoCustomForm:
                del out[start:]
                self.out, self.indent = out, indent
                self._refused.add(op)
                self.generic_op(op)

    def _custom_syntax(self, op: Operation) -> Syntax | None:
        """None if `op` must be printed in generic form."""
        if self.options.generic or not op._spec.registered or op in self._refused:
            return None
        syntax = syntax_of(op._spec)
        if syntax.can_print and (self._settle(op) if syntax.heeds_next else self._reads_back(op, syntax, "}")):
            return syntax
        return None

    def _can_give_form(self, op: Operation) -> bool:
        if self.options.generic or not op._spec.registered:
            return True
        syntax = syntax_of(op._spec)
        return not (syntax.can_print and (syntax.heeds_next or syntax.needs_generic_form or not syntax.is_repeatable))

    def _form_of(self, op: Operation) -> _Form:
        syntax = self._custom_syntax(op)
        out, names = self.out, self._value_names
        self.out, self._value_names = [op._spec.name], {}  # a format may look at what precedes it
        twins: list[tuple[int, int]] = []
        for index, use in enumerate(op._uses):
            earlier = self._value_names.get(use.value)
            if earlier is None:
                self._value_names[use.value] = f"{_HOLE}{index}"
            else:
                twins.append((int(earlier[1:]), index))
        if syntax is None:
            self.generic_op(op)
        else:
            syntax.print(self, op)
        form = _Form(self.out[1:], syntax, twins)
        self.out, self._value_names = out, names
        return form

    def _fill_in(self, form: _Form, op: Operation) -> None:
        out = self.out
        if form.syntax is not None:
            out.append(self._name(form.syntax))
        for at, index in enumerate(form.operands):
            out.append(form.texts[at])
            self.operand(op._uses[index].value)
        out.append(form.last)

    def _name(self, syntax: Syntax) -> str:
        return syntax.short_name if syntax.spec.dialect_name == self.default_dialect else syntax.spec.name

    def _reads_back(self, op: Operation, syntax: Syntax, following: str) -> bool:
        """Whether the custom form of `op` does, before the token `following`."""
        if syntax.needs_generic_form is not None and syntax.needs_generic_form(op):
            return False
        fault = "a type that it leaves out would be read as another" if syntax.loses_types(op) else ""
        if syntax.is_doubtful and not fault:
            key = _shape(op, following)
            known = syntax.faults.get(key)
            fault = remember(syntax.faults, key, syntax.fault_with(op, following)) if known is None else known
        if fault:
            _warn(syntax, fault)
        return not fault

    def _settle(self, op: Operation) -> bool:
        """`_reads_back`, for an op whose format may take the start of the next op. That start depends on the next
        op's form in turn, so a run of such ops is settled from its end."""
        if self.options.debug_info:
            return self._reads_back(op, syntax_of(op._spec), "loc")
        if op not in self._settled:
            run = [op]
            after = op._next
            while (
                after is not None
                and not result_count(after)
                and after._spec.registered
                and syntax_of(after._spec).heeds_next
            ):
                run.append(after)
                after = after._next
            for each in run[::-1]:
                self._settled[each] = self._reads_back(each, syntax_of(each._spec), self._token_after(each))
        return self._settled.pop(op)

    def _token_after(self, op: Operation) -> str:
        after = op._next
        if after is None:
            return "}" if op._parent is None or op._parent._next is None else A_BLOCK
        if result_count(after):
            return A_VALUE
        if not after._spec.registered:
            return A_STRING
        syntax = syntax_of(after._spec)
        is_custom = (
            self._settled[after] if syntax.heeds_next else syntax.can_print and self._reads_back(after, syntax, "}")
        )
        return self._name(syntax) if is_custom else A_STRING


def _shape(op: Operation, following: str) -> tuple[object, ...]:
    """All that `Syntax.fault_with` depends on."""
    shape: list[object] = [following, op._properties, op._parts.attributes, len(op._uses), len(op._parts.successors)]
    for use in op._uses:
        shape.append(use.value._type)
    for result in results_of(op):
        shape.append(result._type)
    for region in op._parts.regions:
        entry = region._first
        shape.append(None if entry is None else entry._first is None and not entry._arguments)
    return tuple(shape)


def _warn(syntax: Syntax, fault: str) -> None:
    """Once for each format, unless it is a built-in one, which the user cannot mend."""
    spec = syntax.spec
    if not syntax.has_warned and not spec.cls.__module__.startswith("brogue.dialects."):
        syntax.has_warned = True
        message = f"the format of '{spec.name}' is ambiguous: {fault}; such ops are printed in generic form"
        emit("warning", message, spec.position)


def _naming_root(op: Operation, local_scope: bool) -> Operation:
    """The op whose numbering `op` takes part in."""
    while not (local_scope and op._spec.is_isolated):
        parent = parent_of(op)
        if parent is None:
            break
        op = parent
    return op


def print_op(op: Operation, options: PrintOptions) -> str:
    """The text of a valid op: a whole file, with aliases, if it stands in no block."""
    return "".join(print_in_chunks(op, options))


def print_in_chunks(op: Operation, options: PrintOptions) -> list[str]:
    with PausedCollector(), RoomToRecurse():
        root = _naming_root(op, options.local_scope)
        return _print_with(Printer(options, Names(root, options, root is op)), op)


def print_marked(
    root: Operation, options: PrintOptions, marks: dict[Operation, str], generic_ops: list[Operation]
) -> tuple[str, Names]:
    """The text of a top-level op, in which each op that is shown follows its mark, and the names that it uses."""
    with PausedCollector(), RoomToRecurse():
        printer = Printer(options, Names(root, options, False))
        printer.marks = marks
        printer._refused.update(generic_ops)
        return "".join(_print_with(printer, root)), printer.names


def _print_with(printer: Printer, op: Operation) -> list[str]:
    printer.op(op)
    is_file = op._parent is None and not printer.options.local_scope
    if is_file:
        printer.write("\n")
        printer.external_resources = external_resources_of.get(op, {})
    return printer.finish_in_chunks(is_file)


def print_checked(op: Operation, options: PrintOptions) -> str:
    """The text of any op. Custom syntax may rely on what the verifier checks, so an invalid op is generic."""
    if is_verifying():  # a hook that prints an op would otherwise run itself again
        options = options.replace(generic=True)
    if not options.generic:
        try:
            verify(_naming_root(op, options.local_scope))
        except Error:
            options = options.replace(generic=True)
    return print_op(op, options)


def _in_message(op: Operation) -> str:
    text = print_op(op, PrintOptions(generic=True, local_scope=True, elide_elements_above=16))
    return "\n" + text if "\n" in text else text


render_op.call = lambda op: print_checked(op, PrintOptions()).removesuffix("\n")
render_op_in_message.call = _in_message
render_html.call = highlight
