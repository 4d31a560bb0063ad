"""What the parts of the writer share while one module is written."""

from __future__ import annotations

from functools import partial
from typing import Any

from brogue.analysis.symbols import symbol_name
from brogue.dialects import llvm
from brogue.dialects.llvm.data_layout import USUAL_LAYOUT
from brogue.ir.core import Block, Operation, Value
from brogue.ir.signatures import SignatureTable
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error
from brogue.targets.llvm_ir.constants import ADDRESS, Address, Constant, ConstantWriter
from brogue.targets.llvm_ir.debug_info import DebugInfo
from brogue.targets.llvm_ir.folding import Folder
from brogue.targets.llvm_ir.kept import KeptWriter
from brogue.targets.llvm_ir.loops import Loops
from brogue.targets.llvm_ir.metadata import Metadata
from brogue.targets.llvm_ir.spelling import identifier
from brogue.targets.llvm_ir.type_names import TypeNames


def _pointer(symbols: dict[str, Operation], types: TypeNames, name: str) -> str:
    """A symbol in metadata. As in LLVM, one that has been erased leaves `null`."""
    symbol: Any = symbols.get(name)
    if symbol is None:
        return "null"
    type = symbol.regions[0].entry.terminator.operands[0].type if isinstance(symbol, llvm.Alias) else None
    return f"{types[type or llvm.PointerType(getattr(symbol, 'addr_space', 0))]} @{identifier(name) if name else 0}"


class ModuleState:
    def __init__(self, module: Operation, data_layout: str) -> None:
        self.ops = module.regions[0].entry.ops
        self.symbols = {name: op for op in self.ops if (name := symbol_name(op)) is not None}
        self.layout = llvm.DataLayout(data_layout)
        self.types = TypeNames()
        self.constants = ConstantWriter(self.types, self.layout)
        self.folder = Folder(self.constants, None if data_layout else llvm.DataLayout(USUAL_LAYOUT))
        self.metadata = Metadata()
        self.debug = DebugInfo(self.metadata)
        self.loops = Loops(self.debug)
        self.kept = KeptWriter(self.loops, self.constants, partial(_pointer, self.symbols, self.types))
        self.declarations: dict[str, str] = {}  # of the intrinsics that are called, by name
        self.signatures = SignatureTable()
        self._numbered: list[str] = []
        self._spelled: dict[str, str] = {}
        self._labels: dict[Operation, dict[Block, str]] = {}

    def identifier(self, name: str) -> str:
        text = self._spelled.get(name)
        if text is None:
            text = self._spelled[name] = identifier(name)
        return text

    def symbol(self, name: str) -> str:
        if name not in self.symbols:
            raise Error(f"'{name}' does not reference a symbol of this module")
        return f"@{self.identifier(name)}" if name else "@0"

    def numbered(self, number: int) -> str:
        """The name of a value. All functions share these strings."""
        names = self._numbered
        while len(names) <= number:
            names.append(f"%v{len(names)}")
        return names[number]

    def address(self, name: str, type: Type) -> Constant:
        symbol, extent = self.symbols.get(name), 0
        if isinstance(symbol, llvm.Global):
            try:
                extent = self.layout.size(symbol.global_type)
            except Error:  # an opaque struct, say
                extent = 0
        is_weak = getattr(symbol, "linkage", "") == "extern_weak"
        return Constant(type, ADDRESS, Address(self.symbol(name), None if is_weak else extent))

    def labels(self, function: Operation) -> dict[Block, str]:
        if function not in self._labels:
            self._labels[function] = {block: f"%bb{index}" for index, block in enumerate(function.regions[0].blocks)}
        return self._labels[function]


class BodyState:
    """The values and blocks of one function, or of one initializer."""

    def __init__(self, module: ModuleState, labels: dict[Block, str], scope: Attribute | None = None) -> None:
        self.module = module
        self.types = module.types
        self.metadata = module.metadata
        self.scope = scope
        self.labels = labels
        self.names: dict[Value, str] = {}
        self.constants: dict[Value, Constant] = {}
        self.targets: dict[tuple[Operation, int], str] = {}  # the edges that lead to another label than their block's
        self.held: list[str] = []  # the operands for the next debug record
        self.late: dict[Attribute | None, Value] | None = None  # by the ids in `llvm.late_value`, once needed
        self.phi_notes: dict[Value, tuple[str, str]] = {}  # the flags and the attachments of a phi

    def name(self, value: Value) -> str:
        """A value that is not a constant gets its name when first asked for; in dead code that may be at a use."""
        name = self.names.get(value)
        if name is None:
            constant = self.constants.get(value)
            name = self.module.numbered(len(self.names)) if constant is None else self.module.constants.text(constant)
            self.names[value] = name
        return name

    def typed(self, value: Value) -> str:
        return f"{self.types[value.type]} {self.names.get(value) or self.name(value)}"

    def all_typed(self, values: Any) -> str:
        return ", ".join([self.typed(value) for value in values])

    def target(self, op: Operation, index: int) -> str:
        detour = self.targets.get((op, index)) if self.targets else None
        return detour or self.labels[op.successors[index]]

    def label(self, op: Operation, index: int) -> str:
        return f"label {self.target(op, index)}"
