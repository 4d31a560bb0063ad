"""A module's symbols and settings."""

from __future__ import annotations

from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.builtin import Module
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.layout_specs import spec_from_text
from brogue.frontends.llvm_ir.attributes import AttributeBuilder
from brogue.frontends.llvm_ir.body_builder import BodyBuilder
from brogue.frontends.llvm_ir.calls import find_intrinsic
from brogue.frontends.llvm_ir.constants import constant_attr, symbol_name
from brogue.frontends.llvm_ir.metadata import MetadataBuilder
from brogue.frontends.llvm_ir.models import Model, Models
from brogue.frontends.llvm_ir.named_metadata import add_named_metadata
from brogue.frontends.llvm_ir.report import Report
from brogue.frontends.llvm_ir.syntax import File, GlobalValue, Operand, Signature
from brogue.frontends.llvm_ir.values import ValueBuilder
from brogue.ir.access import locate
from brogue.ir.attributes import ArrayAttr, StringAttr, SymbolRefAttr
from brogue.ir.core import Block, Operation, Region, nested_ops, set_regions
from brogue.ir.locations import FileLoc
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed

_COMDATS: Final = "__llvm_global_comdat"
_STRUCTORS: Final[dict[object, Any]] = {"llvm.global_ctors": llvm.GlobalCtors, "llvm.global_dtors": llvm.GlobalDtors}


class ModuleBuilder:
    def __init__(self, file: File, report: Report, keep_metadata: bool) -> None:
        self._file = file
        self._report = report
        self._attributes = AttributeBuilder(file.groups, report)
        self._metadata = MetadataBuilder(report, keep_metadata)
        self._models: Models = {}
        self._module = Module(regions=[Region([Block()])])

    def build(self) -> Module:
        file, module = self._file, self._module
        self._add_settings()
        if file.comdats:
            selectors = Block()
            for name, kind in file.comdats.items():
                selectors.append(llvm.ComdatSelector(str(name), kind))
            module.body.entry.append(llvm.Comdat(_COMDATS, regions=[Region([selectors])]))
        for kinds in (("global", "constant"), ("alias",), ("ifunc",)):
            self._add_symbols(kinds)
        try:
            add_named_metadata(module, file.named_metadata, self._metadata, self._report)
        except Error as error:
            raise error.at(self._report.lexer.position(min(node.at for node in file.named_metadata.values()))) from None
        self._add_symbols(("function",))
        self._drop_intrinsic_declarations()
        try:
            self._metadata.finish(module, file.named_metadata.get("llvm.dbg.cu"))
        except Error as error:
            raise error.at(self._report.lexer.position(0)) from None
        return module

    def _add_settings(self) -> None:
        module, settings = self._module, self._file.settings
        if "source_filename" in settings:
            name = settings["source_filename"][0]
            module.set_location(FileLoc(name, 0, 0))
            if name != "LLVMDialectModule":  # which is what a module without a name is written with
                module.set_attribute("llvm.source_filename", StringAttr(name))
        module.set_attribute("llvm.target_triple", StringAttr(settings.get("triple", ("", 0))[0]))
        layout, at = settings.get("datalayout", ("", 0))
        if layout:
            try:
                llvm.DataLayout(layout)
            except Error as error:
                raise self._report.error(error.message, at) from None
            module.set_attribute("dlti.dl_spec", spec_from_text(layout))
            module.set_attribute("llvm.data_layout", StringAttr(layout))
        if self._file.assembly:
            module.set_attribute("llvm.module_asm", ArrayAttr([StringAttr(line) for line in self._file.assembly]))

    def _add_symbols(self, kinds: tuple[str, ...]) -> None:
        build = {"function": self._function, "alias": self._alias, "ifunc": self._ifunc}.get(kinds[0], self._global)
        body = self._module.body.entry
        for symbol in self._file.symbols.values():
            if symbol.kind not in kinds:
                continue
            try:
                op = build(symbol)
                self._metadata.attach(op, symbol.metadata, symbol.at)
            except Error as error:
                raise error.at(self._report.lexer.position(symbol.at)) from None
            locate(body.append(op), op.location, symbol.at)
            if symbol.flags:
                kept.set_flags(op, symbol.flags)

    def _drop_intrinsic_declarations(self) -> None:
        """Of those that have ops, unless something still names them."""
        candidates = {
            op.sym_name: op
            for op in self._module.body.entry
            if isinstance(op, llvm.Func) and op.body.is_empty and find_intrinsic(op.sym_name) is not None
        }
        invoke, address = llvm.Invoke.SPEC, llvm.AddressOf.SPEC
        for op in nested_ops(self._module, False) if candidates else ():
            if op.spec is invoke or op.spec is address:
                target = op.get_attribute("callee" if op.spec is invoke else "global_name")
                candidates.pop(target.root if isinstance(target, SymbolRefAttr) else "", None)
        for declaration in candidates.values():
            declaration.erase()

    def _comdat(self, symbol: GlobalValue) -> SymbolRefAttr | None:
        if symbol.comdat is None:
            return None
        if symbol.comdat not in self._file.comdats:
            raise Error(f"use of undefined comdat '${symbol.comdat}'")
        return SymbolRefAttr(_COMDATS, [str(symbol.comdat)])

    def _name_of(self, pointer: Operand | None, what: str) -> str:
        if pointer is None or pointer.kind != "global":
            raise Error(f"{what} must be the name of a function")
        if pointer.value not in self._file.symbols:
            raise self._report.error(f"use of undefined value '@{pointer.value}'", pointer.at)
        return symbol_name(pointer.value)

    def _initializer(self, constant: Operand | None) -> Region:
        if constant is None:
            return Region()
        block = Block()
        block.append(llvm.Return(ValueBuilder(self._file, self._report, self._models, block).value(constant)))
        return Region([block])

    def _global(self, symbol: GlobalValue) -> Operation:
        initializer = symbol.initializer
        if symbol.name in _STRUCTORS and initializer is not None:
            return self._structors(_STRUCTORS[symbol.name], initializer)
        value = None if initializer is None else constant_attr(initializer)
        op = llvm.Global(
            symbol_name(symbol.name),
            symbol.type,
            value,
            constant=symbol.kind == "constant",
            comdat=self._comdat(symbol),
            target_specific_attrs=self._attributes.of_global(symbol.attributes),
            regions=[self._initializer(initializer if value is None else None)],
            **symbol.details,
        )
        self._metadata.describe_global(op, symbol.metadata)
        return op

    def _structors(self, cls: Any, table: Operand) -> Operation:
        functions, priorities = [], []
        data: list[Attribute] = []
        for entry in table.value if table.kind == "aggregate" else ():
            match entry.value:
                case (Operand(kind="number") as priority, function, datum):
                    functions.append(self._name_of(function, "a constructor or destructor"))
                    priorities.append(to_signed(priority.value, 32))
                    data.append(SymbolRefAttr(symbol_name(datum.value)) if datum.kind == "global" else llvm.ZeroAttr())
                case _:
                    raise Error("a constructor or destructor has a priority, a function and a pointer")
        op: Operation = cls(functions, priorities, data)
        return op

    def _without(self, symbol: GlobalValue, *names: str) -> dict[str, Any]:
        for name in names:
            if symbol.details.get(name) and name != "addr_space":  # an alias is where its target is
                self._report.drop("properties of symbols", f"{name} of {symbol.kind}", symbol.at)
        return {name: value for name, value in symbol.details.items() if name not in names}

    def _alias(self, symbol: GlobalValue) -> Operation:
        fields = self._without(symbol, "addr_space", "externally_initialized")
        return llvm.Alias(
            symbol_name(symbol.name), symbol.type, regions=[self._initializer(symbol.initializer)], **fields
        )

    def _ifunc(self, symbol: GlobalValue) -> Operation:
        resolver = self._name_of(symbol.initializer, "a resolver")
        assert symbol.initializer is not None
        fields = self._without(symbol, "thread_local", "externally_initialized")
        return llvm.IFunc(symbol_name(symbol.name), symbol.type, resolver, symbol.initializer.type, **fields)

    def _function(self, symbol: GlobalValue) -> Operation:
        signature = symbol.signature
        assert signature is not None
        model = self._models.get(signature)
        if model is None:
            model = self._models[signature] = Model(self._unnamed_function(symbol, signature), [])
        op = model.make_with([], "sym_name", StringAttr(symbol_name(symbol.name)))
        if symbol.personality is not None:
            op.set_attribute("personality", SymbolRefAttr(self._name_of(symbol.personality, "a personality")))
        if symbol.comdat is not None:
            op.set_attribute("comdat", self._comdat(symbol))
        for key, node in symbol.metadata:
            if key == "dbg":
                op.set_location(self._metadata.debug.function_location(node))
        body = Region()
        set_regions(op, [body])
        if symbol.blocks:
            BodyBuilder(self._file, self._report, self._models, self._attributes, self._metadata, symbol).build(body)
        return op

    def _unnamed_function(self, symbol: GlobalValue, signature: Signature) -> Operation:
        """What all functions have whose headers are of one shape; those share their `signature`."""
        fields = symbol.details | self._attributes.of_function(signature.function)
        space = fields.pop("addr_space", None)
        if space is not None and space != llvm.DataLayout.at(self._module).program_address_space:
            raise Error("the llvm dialect cannot express a function outside the program's address space")
        fields |= self._attributes.of_signature(signature, symbol.at)
        return llvm.Func("", signature.type, cconv=signature.convention, **fields)
