"""The symbols that lowered code needs: functions of the C library, helpers and strings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.conversions.to_llvm.builder import Builder, V
from brogue.conversions.to_llvm.types import index_type, signature
from brogue.dialects import llvm
from brogue.dialects.llvm.constants import string_type
from brogue.files import parse
from brogue.ir.attributes import StringAttr, TypeAttr
from brogue.ir.core import Operation
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.ir.term import Type
from brogue.ir.types import FunctionType

VERBATIM: Final = "\1"
"""LLVM drops this from the start of a name, so that a second symbol can stand for that name outside the module."""


class Library:
    """Adds each symbol, once, to the symbol table that is or holds `op`."""

    def __init__(self, op: Operation, lowers_functions: bool) -> None:
        table: Operation | None = op
        while table is not None and not table.has_trait("SymbolTable"):
            table = table.parent_op
        self.table = table or op
        self._is_ours = table is op  # and so it is being refilled, and must wait for `flush`
        self._has_table = table is not None
        self._lowers_functions = lowers_functions and table is op
        self._symbols: dict[str, Operation] = {}
        self._strings: dict[str, str] = {}
        self._defined: set[str] = set()  # noted now, since lowering a function takes its body
        self._helpers: dict[str, str] = {}
        self._added: list[Operation] = []
        for inner in table.regions[0].entry.ops if table is not None and not table.regions[0].is_empty else ():
            name = inner.get_attribute("sym_name")
            if isinstance(name, StringAttr):
                self._symbols[name.value] = inner
                if "llvm.emit_c_interface" in inner.attributes or any(not region.is_empty for region in inner.regions):
                    self._defined.add(name.value)

    def find(self, name: str) -> Operation | None:
        return self._symbols.get(name)

    def _add(self, name: str, op: Operation) -> None:
        if not self._has_table:
            raise self.table.error(f"must be in a module to be lowered, since it needs the symbol '{name}'")
        self._symbols[name] = op
        self._added.append(op)
        if not self._is_ours:
            self.flush()

    def flush(self) -> None:
        while self._added:
            body = self.table.regions[0].entry
            body.insert(self._added.pop(), body.first_op)

    def _type_of(self, name: str) -> Type | None:
        op = self._symbols[name]
        held = op.get_attribute("function_type")
        if isinstance(held, TypeAttr) and isinstance(held.value, FunctionType):
            return signature(held.value, "func.varargs" in op.attributes)
        return held.value if isinstance(held, TypeAttr) else None

    def _declares(self, name: str) -> bool:
        """Whether the symbol is, or is about to be, an `llvm.func` that something else defines."""
        op = self._symbols[name]
        is_llvm = isinstance(op, llvm.Func) or (op.name == "func.func" and self._lowers_functions)
        return is_llvm and name not in self._defined and self._type_of(name) is not None

    def _unused(self, name: str) -> str:
        while name in self._symbols:
            name += "_"
        return name

    def call(self, b: Builder, name: str, arguments: Sequence[V], returned: Type, fixed: int = -1) -> tuple[V, ...]:
        """Call a C function. A variadic one has `fixed` parameters."""
        types = [argument.type for argument in arguments]
        type = llvm.FunctionType(returned, types if fixed < 0 else types[:fixed], fixed >= 0)
        if name in self._symbols and not self._declares(name):
            name = VERBATIM + name  # the module's own symbol is something else
        if name not in self._symbols:
            declaration = llvm.Func(name, type)
            declaration._where, declaration._offset = b.where, b.offset
            self._add(name, declaration)
        # The module may have declared it in its own way.
        callee = name if self._type_of(name) is type else b.emit("mlir.addressof", [], llvm.PTR, global_name=name)
        return b.call(callee, arguments, returned, var_callee_type=type if fixed >= 0 else None)

    def call_helper(self, b: Builder, name: str, text: str, arguments: Sequence[V]) -> tuple[V, ...]:
        """Call a function of brogue's own; `text` is what follows its name, with `@self` for that name and
        `i64` for an index."""
        key, name = name, self._helpers.get(name, "")
        if not name:
            name = self._helpers[key] = self._unused(f"__brogue_{key}")
            text = text.replace("i64", str(index_type()))
            module = parse(f"llvm.func internal @self{text}".replace("@self", f'@"{name}"'))
            function = module.regions[0].entry.ops[0]
            function.detach()
            for op in function.walk():
                op.set_location(UNKNOWN_LOCATION)
            self._add(name, function)
        type = self._type_of(name)
        assert isinstance(type, llvm.FunctionType)
        return b.call(name, arguments, type.return_type)

    def string(self, b: Builder, text: str) -> V:
        """The address of a C string."""
        name = self._strings.get(text)
        if name is None:
            name = self._strings[text] = self._unused(f"__brogue_string_{len(self._strings)}")
            data = text + "\0"
            self._add(name, llvm.Global(name, string_type(data), StringAttr(data), True, linkage="private"))
        return b.emit("mlir.addressof", [], llvm.PTR, global_name=name)
