"""What a module tells the linker and the loader."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.analysis.symbols import SymbolTables
from brogue.declare import ARRAY_ATTR, FLAT_SYMBOL_REF_ATTR, I32_ATTR, STRING_ARRAY_ATTR, Op, array_attr, prop
from brogue.dialects.llvm.attributes import ModuleFlagAttr, ZeroAttr
from brogue.dialects.llvm.functions import Func
from brogue.ir.term import Attribute

_FUNCTIONS: Final = array_attr(FLAT_SYMBOL_REF_ATTR, "flat symbol ref array attribute")
_LISTS: Final = "`,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"


class Structors(Op):
    """Functions to call in order of priority, each only if the symbol in `data` is kept."""

    functions: Sequence[str] = prop(_FUNCTIONS)
    priorities: Sequence[int] = prop(array_attr(I32_ATTR, "32-bit integer array attribute"))
    data: Sequence[Attribute] = prop(ARRAY_ATTR)

    def verify_signature(self) -> None:
        for datum in self.data:
            if not isinstance(datum, ZeroAttr) and not FLAT_SYMBOL_REF_ATTR.accepts(datum):
                raise self.error("data element must be symbol or #llvm.zero", named=False)
        if not len(self.functions) == len(self.priorities) == len(self.data):
            message = f"{self.name[-5:]}, priorities, and data must have the same number of elements"
            raise self.error(message, named=False)

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        for name in self.functions:
            function = tables.lookup(self, name)
            if not isinstance(function, Func):
                raise self.error(f"'{name}' does not reference a valid LLVM function")
            if function.is_external:
                raise self.error(f"'{name}' does not have a definition")


class GlobalCtors(Structors, name="llvm.mlir.global_ctors", syntax=f"`ctors` `=` $ctors {_LISTS}"):
    """Functions to call when the module is loaded."""

    functions: Sequence[str] = prop(_FUNCTIONS, name="ctors")


class GlobalDtors(Structors, name="llvm.mlir.global_dtors", syntax=f"`dtors` `=` $dtors {_LISTS}"):
    """Functions to call when the module is unloaded."""

    functions: Sequence[str] = prop(_FUNCTIONS, name="dtors")


class TopLevel(Op):
    def verify(self) -> None:
        parent = self.parent_op
        if parent is not None and not (parent.spec.is_symbol_table and parent.spec.is_isolated):
            raise self.error("must appear at the module level")


class LinkerOptions(TopLevel, name="llvm.linker_options", syntax="$options attr-dict"):
    """Arguments for the linker."""

    options: Sequence[str] = prop(STRING_ARRAY_ATTR)


class ModuleFlags(TopLevel, name="llvm.module_flags", syntax="$flags attr-dict"):
    """Settings of the module."""

    flags: Sequence[ModuleFlagAttr] = prop(ARRAY_ATTR)

    def verify(self) -> None:
        super().verify()
        if not all(isinstance(flag, ModuleFlagAttr) for flag in self.flags):
            raise self.error("expected a module flag attribute")
