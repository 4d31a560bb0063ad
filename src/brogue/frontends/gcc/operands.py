"""Spells the operands in a script of edits, for `bridge/building.h` to read.

    h ID                          one that GCC sent
    n INDEX                       a new name, from the script's table
    x ID OPERAND...               one that GCC sent, with other operands
    i TYPE LOW HIGH | r TYPE REAL | s TEXT | V TYPE LIST | K TYPE LIST | k TYPE
                                  an integer, a real, a string, a vector, a constructor, a clobber
    g TYPE TEXT | f TEXT          a global or a function, and a field, by name
    m TYPE ALIGN BASE OFFSET | c BASE FIELD | a BASE INDEX | & TYPE PLACE | ! PLACE
                                  a MemRef, a component, an element, an address, a volatile place
    -                             none

A LIST is a count and its items, and a TEXT is `x` and its bytes in hexadecimal.
"""

from __future__ import annotations

from collections.abc import Iterable

from brogue.dialects import plugin
from brogue.frontends.gcc.type_table import TypeTable
from brogue.ir.access import stored_properties
from brogue.ir.core import Value
from brogue.support.diagnostics import Error
from brogue.support.hints import TYPE_CHECKING
from brogue.support.output import encode

if TYPE_CHECKING:
    from brogue.frontends.gcc.changes import Changes

_WORD = (1 << 64) - 1


def text(string: str) -> str:
    return "x" + encode(string).hex()


def counted(items: Iterable[str]) -> str:
    listed = list(items)
    return " ".join([str(len(listed)), *listed])


def halves(number: int) -> str:
    return f"{number & _WORD} {number >> 64 & _WORD}"


def number(value: float, type: str) -> str:
    if isinstance(value, int):
        return f"i {type} {halves(value)}"
    special = {"inf": "Inf", "-inf": "-Inf", "nan": "QNaN"}
    return f"r {type} {special.get(value.hex(), value.hex())}"


class OperandWriter:
    def __init__(self, changes: Changes, table: TypeTable) -> None:
        self.changes = changes
        self.table = table
        self.fresh: list[str] = []  # `v` for an SSA name, `u` for an undefined one or `l` for a local; TYPE; TEXT
        self._spelled: dict[Value, str] = {}

    def __call__(self, value: Value | None) -> str:
        if value is None:
            return "-"
        value = self.changes.resolved(value)
        if value not in self._spelled:
            try:
                self._spelled[value] = self._spell(value)
            except Error as error:
                raise error.at(value.location.position()) from None
        return self._spelled[value]

    def _name(self, kind: str, value: Value, name: str | None) -> str:
        self.fresh.append(f"{kind} {self.table.spell(value.type)} {text(name or '')}")
        return f"n {len(self.fresh) - 1}"

    def _spell(self, value: Value) -> str:
        op, changes = value.op, self.changes
        id = changes.id_of(value)
        if not isinstance(op, plugin.Expression):
            return f"h {id}" if id is not None else self._name("v", value, None)
        if changes.is_intact(op):
            return f"h {id}"
        before = changes.origin(op)
        if before is not None and before.properties == stored_properties(op) and changes.has_type_of(value, before):
            if not op.operands and not before.operands:
                return f"h {op.id}"
            is_rebuilt = isinstance(op, plugin.Constructor | plugin.Vector) or (
                isinstance(op, plugin.Component) and not changes.is_same(before.operands[1], op.field) and not op.extra
            )
            if len(op.operands) == len(before.operands) and not is_rebuilt:
                return " ".join([f"x {op.id}", *map(self, op.operands)])
        is_place = isinstance(op, plugin.MemRef | plugin.Component | plugin.ArrayRef)
        mark = "! " if is_place and op.is_volatile else ""
        return mark + self._new(op, before is not None)

    def _new(self, op: plugin.Expression, has_origin: bool) -> str:
        value = op.result
        match op:
            case plugin.Constant():
                return number(op.value, self.table.spell(value.type))
            case plugin.String():
                return f"s {text(op.text)}"
            case plugin.Constructor(is_clobber=True):
                return f"k {self.table.spell(value.type)}"
            case plugin.Constructor() | plugin.Vector():
                kind = "V" if isinstance(op, plugin.Vector) else "K"
                return f"{kind} {self.table.spell(value.type)} {counted(map(self, op.elements))}"
            case plugin.MemRef():
                return f"m {self.table.spell(value.type)} {op.align} {self(op.base)} {self(op.offset)}"
            case plugin.Component() if not op.extra:
                return f"c {self(op.component)} {self(op.field)}"
            case plugin.ArrayRef() if not op.extra:
                return f"a {self(op.base)} {self(op.offset)}"
            case plugin.Address():
                return f"& {self.table.spell(value.type)} {self(op.place)}"
            case plugin.Field():
                return f"f {text(op.sym_name)}"
            case plugin.Decl(kind="global" | "function"):
                return f"g {self.table.spell(value.type)} {text(op.sym_name)}"
            case plugin.Decl(kind="local") if not has_origin and not op.is_volatile:
                return self._name("u" if op.is_register else "l", value, op.sym_name)
            case plugin.SSA() if not has_origin and not op.is_parameter:
                return self._name("u", value, op.ssa_name)
        raise op.error("is one that only GCC can make: a plugin may change its operands, but nothing else")
