"""What an op's custom syntax is written with, and the generic form."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from brogue.ir.attributes import DictionaryAttr, sorted_names
from brogue.ir.core import Block, Operation, Region, Value, location_of, op_error, results_of
from brogue.ir.locations import Location
from brogue.ir.term import Attribute, Term
from brogue.support.limits import is_too_deep, nesting_message
from brogue.text.printing.names import Names
from brogue.text.printing.options import PrintOptions
from brogue.text.printing.term_printer import TermPrinter


def _locations_in(terms: Sequence[Term | None]) -> list[Term]:
    found = [term for term in terms if term is not None]
    seen = set(found)
    for term in found:  # which grows
        for child in term.children():
            if child not in seen:
                seen.add(child)
                found.append(child)
    return [term for term in found if isinstance(term, Location)]


def all_attributes(op: Operation, elided: Collection[str] = ()) -> dict[str, Attribute]:
    """The properties and discardable attributes that an attribute dictionary shows, in order."""
    spec = op._spec
    entries = {}
    for index in spec.print_order:
        value = op._properties[index]
        entry = spec.properties[index]
        if value is not None and not entry.constraint.native and entry.name not in elided:
            entries[entry.name] = value
    if not op._parts.attributes.entries:
        return entries
    entries.update({name: value for name, value in op._parts.attributes.entries.items() if name not in elided})
    return {name: entries[name] for name in sorted_names(entries)}


class OpPrinter(TermPrinter):
    """The printer that `print` hooks and custom directives receive."""

    def __init__(self, options: PrintOptions, names: Names) -> None:
        super().__init__(options)
        self.names = names
        self.default_dialect = "builtin"
        self.leaves_regions_hollow = False  # then one op that says nothing stands for each region's contents
        self.marks: dict[Operation, str] | None = None  # what to write before each op
        self._value_names = names.values
        self._region_depth = 0
        self._generic_op: Operation | None = None

    def op_syntax(self, op: Operation) -> None:
        """An op from its name on, in custom form if it has one."""
        raise NotImplementedError

    def op(self, op: Operation) -> None:
        """A whole op: result names, syntax and location."""
        if op._parts.regions and op._spec.is_isolated:
            self._isolated_op(op)
        else:
            self._op(op)

    def _op(self, op: Operation) -> None:
        if self.marks is not None:
            self.out.append(self.marks.get(op, ""))
        if op._result is not None:
            self.operand(op._result)
            self.out.append(" = ")
        elif op._parts.results:
            self.out.append(self.names.definitions.get(op, "<<UNKNOWN SSA VALUE>>") + " = ")
        if self.options.debug_info:
            self.visit(location_of(op), True)
            self.op_syntax(op)
            self.trailing_location(location_of(op))
        else:
            self.op_syntax(op)

    def operand(self, value: Value) -> None:
        name = self._value_names.get(value)
        self.out.append("<<UNKNOWN SSA VALUE>>" if name is None else name)

    def operands(self, values: Sequence[Value]) -> None:
        """Values between commas."""
        first = True
        for value in values:
            if not first:
                self.out.append(", ")
            first = False
            self.operand(value)

    def types_of(self, values: Sequence[Value]) -> None:
        """The types of values, between commas."""
        self.types([value._type for value in values])

    def signature(self, op: Operation) -> None:
        """`(operand types) -> result types`."""
        self.function_type([use.value._type for use in op._uses], [result._type for result in results_of(op)])

    def op_attributes(self, op: Operation, elided: Collection[str] = (), keyword: bool = False) -> None:
        """` {...}` with the op's properties and attributes but those `elided`; nothing if there are none."""
        self.attribute_dict(all_attributes(op, elided), keyword)

    def argument(self, value: Value, attributes: DictionaryAttr | None = None, with_type: bool = True) -> None:
        """`%name: type {attributes} loc(...)`."""
        self.operand(value)
        if with_type:
            self.out.append(": ")
            self.type(value._type)
        if attributes is not None:
            recording, self.recording = self.recording, False  # as in MLIR, these alone get no alias
            self.attribute_dict(attributes.entries)
            self.recording = recording
        if self.options.debug_info:
            self.trailing_location(value.location, False)

    def assignments(self, arguments: Sequence[Value], operands: Sequence[Value]) -> None:
        """`(%argument = %operand, ...)`."""
        self.out.append("(")
        for index, operand in enumerate(operands):
            if index:
                self.out.append(", ")
            self.operand(arguments[index])
            self.out.append(" = ")
            self.operand(operand)
        self.out.append(")")

    def successor(self, block: Block) -> None:
        self.out.append(self.names.label(block))

    def successor_and_operands(self, block: Block, values: Sequence[Value]) -> None:
        self.successor(block)
        if values:
            self.out.append("(")
            self.operands(values)
            self.out.append(" : ")
            self.types_of(values)
            self.out.append(")")

    def region(
        self, region: Region, entry_arguments: bool = True, terminator: bool = True, empty_block: bool = False
    ) -> None:
        """`{ ... }`. The flags say whether to show those parts of the entry block."""
        self.out.append("{\n")
        entry, owner = region._first, region._parent
        if entry is not None and owner is not None:
            self._region_depth += 1
            if is_too_deep(self._region_depth - 1):
                raise op_error(owner, nesting_message(), False)
            outer = self.default_dialect  # which only the custom form of an op changes for a reader
            self.default_dialect = "" if owner is self._generic_op else owner._spec.default_dialect
            header = (empty_block and entry._first is None) or (entry_arguments and len(entry._arguments) > 0)
            block = None if self.leaves_regions_hollow else entry._next
            if not self.leaves_regions_hollow or entry._first is None:
                self._block(entry, header, terminator)
            else:
                if header:
                    self._block_header(entry)
                self.out.append('"builtin.unrealized_conversion_cast"() : () -> ()\n')
            while block is not None:
                self._block(block, True, True)
                block = block._next
            self.default_dialect = outer
            self._region_depth -= 1
        self.out.append(" " * self.indent + "}")

    def _block(self, block: Block, header: bool, terminator: bool) -> None:
        if header:
            self._block_header(block)
        self.indent += 2
        margin = " " * self.indent
        next_margin = "\n" + margin
        op = block._first
        while op is not None and (terminator or op._next is not None or not op._spec.is_terminator):
            self.out.append(margin)
            self.op(op)
            margin, op = next_margin, op._next
        if margin is next_margin:
            self.out.append("\n")
        self.indent -= 2

    def _isolated_op(self, op: Operation) -> None:
        outer, start = self._value_names, len(self.out)
        if op._parts.regions[0] in self.names.postponed:
            self.names.enter(op)
            self._value_names = self.names.values
        self._op(op)
        self._value_names = self.names.values = outer
        if self._region_depth == 1:  # one string takes far less memory than its pieces
            text = "".join(self.out[start:])
            del self.out[start:]
            self.out.append(text)

    def _block_header(self, block: Block) -> None:
        self.out.append(" " * self.indent)
        self.successor(block)
        for argument in block._arguments:
            self.out.append(", " if argument.index else "(")
            self.argument(argument)
        self.out.append("):" if block._arguments else ":")
        sources = sorted([(self.names.blocks.get(each, -1), self.names.label(each)) for each in block.predecessors])
        if sources:
            label = "pred" if len(sources) == 1 else f"{len(sources)} preds"
            self.out.append(f"  // {label}: " + ", ".join([name for _, name in sources]))
        elif block._previous is not None:
            self.out.append("  // no predecessors")
        self.out.append("\n")

    def generic_op(self, op: Operation, with_name: bool = True) -> None:
        """An op from its name on, in generic form."""
        if with_name:
            self.string(op._spec.name)
        self.out.append("(")
        for index, use in enumerate(op._uses):
            if index:
                self.out.append(", ")
            self.operand(use.value)
        self.out.append(")")
        if op._parts.successors:
            for index, block in enumerate(op._parts.successors):
                self.out.append(", " if index else "[")
                self.successor(block)
            self.out.append("]")
        # Aliases are numbered as if regions came first, then types, then attributes.
        placeholders = self.placeholder_count
        self.recording = False
        attributes = op._parts.attributes.entries
        if op._properties:
            if "PropertiesAsAttributes" in op._spec.trait_by_name:
                attributes = all_attributes(op)
            else:
                self._generic_properties(op)
        if op._parts.regions:
            self.recording = True
            for index, region in enumerate(op._parts.regions):
                self.out.append(", " if index else " (")
                self._generic_op = op
                self.region(region, True, True, True)
            self.out.append(")")
            self.recording = False
        self.attribute_dict(attributes)
        self.out.append(" : ")
        self.signature(op)
        self.recording = True
        if self.placeholder_count != placeholders:
            for use in op._uses:
                self.visit(use.value._type)
            for result in results_of(op):
                self.visit(result._type)
            for attribute in all_attributes(op).values():
                self.visit(attribute)
            if self.options.debug_info and not op._spec.registered:
                # MLIR leaves these out, so the alias of such a location may follow its use, and cannot be read.
                for location in _locations_in(op._properties):
                    self.visit(location)

    def _generic_properties(self, op: Operation) -> None:
        spec = op._spec
        if not spec.registered:
            held = op._properties[0]
            if held is not None:
                self.out.append(" <")
                self.attribute(held)
                self.out.append(">")
            return
        entries = {}
        for index in spec.print_order:
            value = op._properties[index]
            if value is not None:
                entries[spec.properties[index].name] = value
        if entries:
            self.out.append(" <{")
            self.attribute_entries(entries)
            self.out.append("}>")
