"""Prints an op and all inside it."""

from __future__ import annotations

from typing import final

from brogue.analysis.verifier import is_verifying, verify
from brogue.ir.core import Operation, parent_of
from brogue.ir.resources import external_resources_of
from brogue.ir.term import renderers
from brogue.support.diagnostics import Error
from brogue.support.limits import RoomToRecurse
from brogue.text.highlight import highlight
from brogue.text.names import Names
from brogue.text.op_printer import OpPrinter
from brogue.text.op_syntax import syntax_of
from brogue.text.options import PrintOptions


@final
class Printer(OpPrinter):
    def op_syntax(self, op: Operation) -> None:
        spec = op._spec
        if not self.options.generic and spec.registered:
            syntax = syntax_of(spec)
            if syntax.can_print:
                self.out.append(syntax.short_name if spec.dialect_name == self.default_dialect else spec.name)
                syntax.print(self, op)
                return
        self.generic_op(op)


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
    with RoomToRecurse():
        root = _naming_root(op, options.local_scope)
        printer = Printer(options, Names(root, options, root is op))
        printer.op(op)
        is_file = op._parent is None and not options.local_scope
        if is_file:
            printer.write("\n")
            printer.external_resources = external_resources_of.get(op, {})
        return printer.finish(is_file)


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


renderers["op"] = lambda op: print_checked(op, PrintOptions()).removesuffix("\n")
renderers["op in message"] = _in_message
renderers["html"] = highlight
