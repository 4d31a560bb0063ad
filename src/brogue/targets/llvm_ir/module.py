"""A module, and the globals and functions in it."""

from __future__ import annotations

from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.debug_info import scope_in
from brogue.dialects.llvm.layout_specs import layout_text_at
from brogue.dialects.llvm.module_ops import Structors, TopLevel
from brogue.ir.access import discardable_attributes, stored_properties
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.builder import Job
from brogue.ir.core import Operation, has_unknown_location, position_of
from brogue.support.diagnostics import Error
from brogue.support.limits import nesting_message
from brogue.targets.llvm_ir.attributes import convention, function_attributes, parameter_attributes, passed_through
from brogue.targets.llvm_ir.bodies import BodyWriter, untranslatable
from brogue.targets.llvm_ir.instructions import constant
from brogue.targets.llvm_ir.kept import keywords
from brogue.targets.llvm_ir.metadata import string
from brogue.targets.llvm_ir.module_flags import strings_in, write_named_metadata
from brogue.targets.llvm_ir.spelling import address_space, quote, words
from brogue.targets.llvm_ir.state import ModuleState

_STORAGE_CLASSES: Final = ("dllimport", "dllexport")
_THREAD_MODELS: Final = ("localdynamic", "initialexec", "localexec")


def to_llvm_ir(module: Operation, *, data_layout: str = "", triple: str = "") -> str:
    """The text of LLVM IR for a verified module of the `llvm` dialect. An op that it cannot take is an `Error`.

    `data_layout` and `triple` describe the target of a module that does not do so itself. Give them if you know the
    target: constant addresses and default alignments depend on the layout.
    """
    if not module.spec.is_symbol_table:
        raise module.error("can not be translated to an LLVMIR module")
    try:
        with Job():
            triple = "".join(strings_in(module, "llvm.target_triple")) or triple
            return _ModuleWriter(module, layout_text_at(module, strict=True) or data_layout, triple).text()
    except Error as error:
        raise error.at(position_of(module)) from None
    except RecursionError:
        raise Error(nesting_message(), position_of(module)) from None


def _linkage(op: Any, shown: bool = False) -> str:
    linkage = op.linkage if shown or op.linkage != "external" else ""
    is_local = linkage in ("private", "internal")  # which implies the rest
    storage = [flag for flag in kept.flags_of(op) if flag in _STORAGE_CLASSES]
    return linkage if is_local else words(linkage, "dso_local" if op.dso_local else "", op.linker_visibility, *storage)


def _thread_local(op: Operation) -> str:
    models = [f"({flag})" for flag in kept.flags_of(op) if flag in _THREAD_MODELS]
    return "".join(["thread_local", *models]) if getattr(op, "thread_local", False) else ""


def _kept_properties(op: Operation) -> list[str]:
    """The keywords that follow a symbol's section."""
    spelled = []
    for flag in kept.flags_of(op):
        key, has_string, text = flag.partition("=")
        if flag not in _STORAGE_CLASSES and flag not in _THREAD_MODELS:
            spelled.append(f"{keywords(key)} {quote(text)}" if has_string else keywords(key))
    return spelled


def _section(op: llvm.Global | llvm.Func) -> str:
    return "" if op.section is None else f"section {quote(op.section)}"


def _alignment(op: llvm.Global | llvm.Func) -> str:
    return f"align {op.alignment}" if op.alignment else ""


class _Header:
    """The first line of a function but for its names and its comdat, which many functions share."""

    def __init__(self, op: llvm.Func, state: ModuleState) -> None:
        types, signature, attributes = state.types, op.function_type, op.arg_attrs
        self.dictionaries = [*(attributes or ()), *(op.res_attrs or ())]
        self.parameters = [
            words(types[type], parameter_attributes(op, attributes, index, types))
            for index, type in enumerate(signature.inputs)
        ] + ["..."] * signature.variadic
        result = parameter_attributes(op, op.res_attrs, 0, types)
        self.before = words(_linkage(op), convention(op.cconv), result, types[signature.return_type])
        self.after = words(op.unnamed_addr, function_attributes(op), _section(op), *_kept_properties(op))
        self.last = words(_alignment(op), op.garbage_collector and f"gc {quote(op.garbage_collector)}")
        self.metadata: list[str] | None = None


class _ModuleWriter:
    def __init__(self, module: Operation, data_layout: str, triple: str) -> None:
        self.module = module
        self.data_layout = data_layout
        self.triple = triple
        self.state = ModuleState(module, data_layout)
        self.types = self.state.types
        self.comdats: dict[str, str] = {}
        self.headers: dict[object, _Header] = {}
        self.globals: list[str] = []
        self.functions: list[str] = []
        self.structors: dict[str, list[str]] = {}

    def text(self) -> str:
        state = self.state
        state.kept.write_table(self.module)
        for op in state.ops:
            try:
                self._write(op)
            except Error as error:
                raise error.at(position_of(op)) from None
        for name, entries in self.structors.items():
            value = f"[{', '.join(entries)}]" if entries else "zeroinitializer"
            self.globals.append(f"@llvm.{name} = appending global [{len(entries)} x {{ i32, ptr, ptr }}] {value}")
        write_named_metadata(state, self.module, self.triple)
        source = "".join(strings_in(self.module, "llvm.source_filename")) or "LLVMDialectModule"
        header = ["; ModuleID = 'LLVMDialectModule'", f"source_filename = {quote(source)}"]
        for key, value in (("datalayout", self.data_layout), ("triple", self.triple)):
            if value:
                header.append(f"target {key} = {quote(value)}")
        header += [f"module asm {quote(line)}" for line in strings_in(self.module, "llvm.module_asm")]
        sections = [header, self.types.definitions, self.comdats.values(), self.globals]
        sections += [[function] for function in self.functions]
        sections += [state.declarations.values(), state.metadata.lines()]
        texts = ["\n".join(section) for section in sections if section]
        texts[-1] += "\n"
        return "\n\n".join(texts)

    def _write(self, op: Operation) -> None:
        if isinstance(op, llvm.Func):
            self.functions.append(self._function(op))
        elif isinstance(op, llvm.Global):
            self.globals.append(self._global(op))
        elif isinstance(op, llvm.Alias | llvm.IFunc):
            self.globals.append(self._indirect(op))
        elif isinstance(op, llvm.Comdat):
            for selector in op.walk(llvm.ComdatSelector):
                name = selector.sym_name
                if name in self.comdats:
                    message = "comdat selection symbols must be unique even in different comdat regions"
                    raise selector.error(message, named=False)
                self.comdats[name] = f"${self.state.identifier(name)} = comdat {selector.comdat}"
        elif isinstance(op, Structors):
            self._structors(op)
        elif op.name == "builtin.module":
            if op.regions[0].entry.first_op is not None:
                raise op.error("is nested, and LLVM IR has no place for what it holds; translate it on its own")
        elif not isinstance(op, TopLevel) and not (op.spec.dialect_name == "llvm" and op.spec.is_constant):
            raise untranslatable(op)

    def _structors(self, op: Structors) -> None:
        entries, symbol = self.structors.setdefault(op.name.rpartition(".")[2], []), self.state.symbol
        for function, priority, datum in zip(op.functions, op.priorities, op.data, strict=True):
            owner = symbol(datum.root) if isinstance(datum, SymbolRefAttr) else "null"
            entries.append(f"{{ i32, ptr, ptr }} {{ i32 {priority}, ptr {symbol(function)}, ptr {owner} }}")

    def _comdat(self, op: llvm.Global | llvm.Func) -> str:
        comdat = op.comdat
        return "" if comdat is None else f"comdat(${self.state.identifier(comdat.leaf)})"

    def _global(self, op: llvm.Global) -> str:
        state, value = self.state, ""
        if op.linkage == "extern_weak":
            pass
        elif not op.initializer.is_empty:
            value = state.constants.text(BodyWriter(state, op).initial_value())
        elif op.value is not None:
            value = state.constants.text(constant(state, op.value, op.global_type))
        elif op.linkage != "external":
            value = "zeroinitializer" if op.linkage == "common" else "undef"
        head = words(
            f"{state.symbol(op.sym_name)} =",
            _linkage(op, shown=not value),
            _thread_local(op),
            op.unnamed_addr,
            address_space(op.addr_space),
            "externally_initialized" if op.externally_initialized else "",
            "constant" if op.constant else "global",
            self.types[op.global_type],
            value,
        )
        attached = state.kept.attachments(op)
        if not any(each.startswith("!dbg ") for each in attached):
            attached += [f"!dbg {state.debug.global_variable(each)}" for each in op.dbg_exprs or ()]
        attributes = passed_through(op.target_specific_attrs, "target_specific_attrs")
        parts = [head, _section(op), *_kept_properties(op), self._comdat(op), _alignment(op), *attached]
        return words(", ".join([part for part in parts if part]), *attributes)

    def _indirect(self, op: llvm.Alias | llvm.IFunc) -> str:
        state = self.state
        if isinstance(op, llvm.IFunc):
            tail = f"ifunc {self.types[op.i_func_type]}, {self.types[op.resolver_type]} {state.symbol(op.resolver)}"
        else:
            target = BodyWriter(state, op).initial_value()
            text = state.constants.text(target)
            is_bare = text.startswith(("getelementptr", "bitcast", "addrspacecast", "inttoptr"))  # these take no type
            tail = f"alias {self.types[op.alias_type]}, {text if is_bare else state.constants.typed(target)}"
        tail = ", ".join([tail, *_kept_properties(op), *state.kept.attachments(op)])
        return words(f"{state.symbol(op.sym_name)} =", _linkage(op), _thread_local(op), op.unnamed_addr, tail)

    def _header(self, op: llvm.Func) -> _Header:
        properties = list(stored_properties(op))
        for name in ("sym_name", "comdat"):
            properties[op.spec.property_index[name]] = None
        key = (discardable_attributes(op), *properties)
        header = self.headers.get(key)
        if header is None:
            header = _Header(op, self.state)
            if all(each in self.types.parameter_texts for each in header.dictionaries):  # or each gets a warning
                self.headers[key] = header
        return header

    def _function(self, op: llvm.Func) -> str:
        state, region = self.state, op.regions[0]
        scope = None if has_unknown_location(op) else scope_in(op.location, llvm.DISubprogramAttr)
        body, header = BodyWriter(state, op, scope), self._header(op)
        parameters = list(header.parameters)
        for index, argument in enumerate(region.arguments):
            parameters[index] += f" {body.name(argument)}"
        head = words(
            header.before,
            f"{state.symbol(op.sym_name)}({', '.join(parameters)})",
            header.after,
            self._comdat(op),
            header.last,
        )
        attached = [] if scope is None else [f"!dbg {state.debug.node(scope)}"]
        if header.metadata is None:
            header.metadata = self._function_metadata(op)
        if region.is_empty:
            return words("declare", *attached, *header.metadata, head)
        personality = op.personality and f"personality ptr {state.symbol(op.personality)}"
        return f"{words('define', head, personality, *attached, *header.metadata)} {{\n{body.text()}}}"

    def _function_metadata(self, op: llvm.Func) -> list[str]:
        node = self.state.metadata.tuple
        attached = self.state.kept.attachments(op)
        if op.function_entry_count is not None:
            attached.append(f"!prof {node(string('function_entry_count'), f'i64 {op.function_entry_count}')}")
        hint = op.vec_type_hint
        if hint is not None:
            attached.append(f"!vec_type_hint {node(f'{self.types[hint.hint.value]} undef', f'i32 {hint.is_signed:d}')}")
        for name in ("work_group_size_hint", "reqd_work_group_size", "intel_reqd_sub_group_size"):
            sizes = getattr(op, name)
            if sizes is not None:
                attached.append(
                    f"!{name} {node(*[f'i32 {size}' for size in ([sizes] if isinstance(sizes, int) else sizes)])}"
                )
        return attached
