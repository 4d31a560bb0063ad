"""The symbols that lowered code needs: functions of the C library, helpers and strings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import index_type, signature
from brogue.dialects import llvm
from brogue.dialects.llvm.constants import string_type
from brogue.files import parse
from brogue.ir.attributes import IntegerAttr, StringAttr, TypeAttr
from brogue.ir.core import Operation
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.ir.term import Type
from brogue.ir.types import FunctionType

VERBATIM: Final = "\1"
"""LLVM drops this from the start of a name, so that a second symbol can stand for that name outside the module."""

C_INTERFACE: Final = "llvm.emit_c_interface"
BARE_POINTERS: Final = "llvm.bareptr"
VARARGS: Final = "func.varargs"


def has_varargs(function: Operation) -> bool:
    flag = function.get_attribute(VARARGS)
    return isinstance(flag, IntegerAttr) and bool(flag.value)


class _Symbol:
    """What is known of a symbol. Its op is not kept, since lowering replaces it."""

    def __init__(self, op: Operation, lowers_functions: bool) -> None:
        held = op.get_attribute("function_type")
        self._type = held.value if isinstance(held, TypeAttr) else None
        self.is_variadic = self._type.variadic if isinstance(self._type, llvm.FunctionType) else has_varargs(op)
        self.has_bare_pointers = BARE_POINTERS in op.attributes
        is_llvm = isinstance(op, llvm.Func) or (op.name == "func.func" and lowers_functions)
        is_defined = C_INTERFACE in op.attributes or any(not region.is_empty for region in op.regions)
        self._is_external = is_llvm and not is_defined

    @property
    def type(self) -> Type | None:
        return signature(self._type, self.is_variadic) if isinstance(self._type, FunctionType) else self._type

    @property
    def is_declaration(self) -> bool:
        """Whether it is, or is about to be, an `llvm.func` that something else defines."""
        return self._is_external and self.type is not None


class Library:
    """Adds each symbol, once, to the start of `table`. That is the outermost op if there is no symbol table."""

    def __init__(self, table: Operation, lowers_functions: bool) -> None:
        self.table = table
        self._symbols: dict[str, _Symbol] = {}
        self._strings: dict[str, str] = {}
        self._helpers: dict[str, str] = {}
        self._last: Operation | None = None  # of those added
        for op in table.regions[0].entry.ops if table.spec.is_symbol_table else ():
            name = op.get_attribute("sym_name")
            if isinstance(name, StringAttr):
                self._symbols[name.value] = _Symbol(op, lowers_functions)

    def has(self, name: str) -> bool:
        return name in self._symbols

    def is_variadic(self, name: str) -> bool:
        return name in self._symbols and self._symbols[name].is_variadic

    def has_bare_pointers(self, name: str) -> bool:
        return name in self._symbols and self._symbols[name].has_bare_pointers

    def _add(self, name: str, op: Operation) -> None:
        if not self.table.spec.is_symbol_table:
            raise self.table.error(f"must be in a module to be lowered, since it needs the symbol '{name}'")
        body = self.table.regions[0].entry
        self._last = body.insert(op, body.first_op if self._last is None else self._last.next_op)
        self._symbols[name] = _Symbol(op, False)

    def _unused(self, name: str) -> str:
        while name in self._symbols:
            name += "_"
        return name

    def call(self, name: str, arguments: Sequence[V], returned: Type, fixed: int = -1) -> tuple[V, ...]:
        """Call a C function. A variadic one has `fixed` parameters."""
        types = [argument.type for argument in arguments]
        type = llvm.FunctionType(returned, types if fixed < 0 else types[:fixed], fixed >= 0)
        if name in self._symbols and not self._symbols[name].is_declaration:
            name = VERBATIM + name  # the module's own symbol is something else
        if name not in self._symbols:
            self._add(name, llvm.Func(name, type))
        # The module may have declared it in its own way.
        callee = name if self._symbols[name].type is type else llvm.AddressOf.build(name, llvm.PTR).result
        return make.call(callee, arguments, returned, var_callee_type=type if fixed >= 0 else None)

    def call_helper(self, name: str, text: str, arguments: Sequence[V]) -> tuple[V, ...]:
        """Call a function of brogue's own; `text` is what follows its name, with `@self` for that name and
        `i64` for an index."""
        key, name = name, self._helpers.get(name, "")
        if not name:
            name = self._helpers[key] = self._unused(f"__brogue_{key}")
            text = text.replace("i64", str(index_type()))
            module = parse(f"llvm.func internal @self{text}".replace("@self", f'@"{name}"'))
            function = module.regions[0].entry.ops[0]
            for op in function.walk():
                op.set_location(UNKNOWN_LOCATION)
            self._add(name, function)
        type = self._symbols[name].type
        assert isinstance(type, llvm.FunctionType)
        return make.call(name, arguments, type.return_type)

    def string(self, text: str) -> V:
        """The address of a C string."""
        name = self._strings.get(text)
        if name is None:
            name = self._strings[text] = self._unused(f"__brogue_string_{len(self._strings)}")
            data = text + "\0"
            self._add(name, llvm.Global(name, string_type(data), StringAttr(data), True, linkage="private"))
        return llvm.AddressOf.build(name, llvm.PTR).result
