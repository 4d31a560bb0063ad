"""Global variables, functions and entry points."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from typing import Final

from brogue.analysis.symbols import SymbolTable
from brogue.conversions.llvm_to_spirv import metadata
from brogue.conversions.llvm_to_spirv.aggregates import constant
from brogue.conversions.llvm_to_spirv.bodies import callee_of, located_at, lower_body, lower_initializer
from brogue.conversions.llvm_to_spirv.builtins import is_builtin
from brogue.conversions.llvm_to_spirv.decorations import decorate, decorations, linkage
from brogue.conversions.llvm_to_spirv.extensions import Extensions
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.needs import requirements
from brogue.conversions.llvm_to_spirv.pointees import inferred_type, kernel_parameter_type
from brogue.conversions.llvm_to_spirv.rules import RULES
from brogue.conversions.llvm_to_spirv.symbols import add_function, add_initializer, built_in
from brogue.conversions.llvm_to_spirv.types import convert_type, has_counterpart, storage_class, stored_type
from brogue.dialects import llvm, spirv
from brogue.dialects.llvm.data_layout import DataLayout
from brogue.dialects.spirv import make
from brogue.ir.attributes import DictionaryAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.builder import located
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import I32, I64, FunctionType
from brogue.support.diagnostics import Error

_POINTER_TYPES: Final = {"": I64, "spirv64": I64, "spir64": I64, "spirv32": I32, "spir": I32}
_LAYOUT: Final = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
_WITHOUT_EFFECT: Final = ("llvm.module_flags", "llvm.comdat", "llvm.linker_options")
_LOCAL: Final = ("private", "internal", "available_externally")
_BUILT_IN: Final = "__spirv_BuiltIn"


@contextmanager
def _at(op: Operation) -> Iterator[None]:
    """Within `with`, new ops and errors have the location of `op`."""
    try:
        with located(op.location):
            yield
    except Error as error:
        raise located_at(op, error) from None


def _text(module: Operation, name: str) -> str:
    found = module.get_attribute(name)
    return found.value if isinstance(found, StringAttr) else ""


def convert_module(module: Operation, extensions: Extensions) -> spirv.Module:
    """A new module for the kernels in `module`, which stays as it is."""
    module = _without_aliases(module)
    lowering = _lowering_for(module, extensions)
    with lowering:
        for variable in _ordered_globals(module):
            with _at(variable):
                _add_global(lowering, variable)
        for kernel in _add_functions(lowering, module):
            with _at(kernel), lowering.functions:
                interface = [SymbolRefAttr(each.sym_name) for each in lowering.built_ins.values()]
                spirv.EntryPoint("Kernel", kernel.sym_name, interface)
                for (mode, _), values in metadata.execution_modes(module, kernel).items():
                    spirv.ExecutionMode(kernel.sym_name, mode, values)
    block = Block()
    for op in (*lowering.variables, *lowering.functions):
        block.append(op)
    addressing = f"Physical{lowering.size_type.width}"
    converted = spirv.Module(addressing, "OpenCL", regions=[Region([block])], location=module.location)
    converted.vce_triple = needed = requirements(converted)
    for name in sorted(extensions.forbidden & {*needed.extensions}):
        raise module.error(f"the kernels need the extension {name}, which 'spirv-ext' forbids", named=False)
    if needed.version >= "v1.4":  # from which on an interface has more than the inputs
        everything = [SymbolRefAttr(each.sym_name) for each in converted.walk(spirv.GlobalVariable)]
        for entry in converted.walk(spirv.EntryPoint):
            entry.interface = everything
    return converted


def _lowering_for(module: Operation, extensions: Extensions) -> OpenCLLowering:
    ops = module.regions[0].entry.ops
    for op in ops:
        if not isinstance(op, llvm.Func | llvm.Global) and op.name not in _WITHOUT_EFFECT:
            raise op.error("cannot be converted to SPIR-V")
    triple = _text(module, "llvm.target_triple")
    size_type = _POINTER_TYPES.get(triple.partition("-")[0].partition("v1.")[0])
    if size_type is None:
        raise module.error(f"the target is '{triple}'; compile kernels for spirv64 or spirv32", named=False)
    layout = DataLayout.at(module, f"{_LAYOUT}-p:32:32" if size_type is I32 else _LAYOUT)
    functions = {op.sym_name: op for op in ops if isinstance(op, llvm.Func)}
    names = {op.sym_name for op in ops if isinstance(op, llvm.Func | llvm.Global)}
    return OpenCLLowering(RULES, functions, names, size_type, layout, extensions)


def _add_functions(lowering: OpenCLLowering, module: Operation) -> list[llvm.Func]:
    """Gives the kernels among them."""
    called = {callee_of(op) for op in module.walk(llvm.Call)}
    declared = [op for op in lowering.sources.values() if op.is_external and not is_builtin(op)]
    used = called if all(op.sym_name in called for op in declared) else called | _addressed(module)
    imported = [op for op in declared if op.sym_name in used]
    defined = [op for op in lowering.sources.values() if not op.is_external]
    kernels = [op for op in defined if op.cconv == "spir_kernelcc"]
    functions = {}
    for source in (*imported, *defined):
        with _at(source):
            functions[source] = _declare(lowering, source, source in kernels, source.sym_name in called)
    for source in defined:
        with _at(source):
            lower_body(lowering, source.body, functions[source].body.entry)
    return kernels


def _addressed(module: Operation) -> set[str]:
    """The symbols whose addresses are taken, other than by LLVM's own variables."""
    owners = [op for op in module.regions[0].entry if not getattr(op, "sym_name", "").startswith("llvm.")]
    return {op.global_name for owner in owners for op in owner.walk(llvm.AddressOf)}


def _without_aliases(module: Operation) -> Operation:
    """A copy in which each alias of a whole variable or function gives way to what it stands for, if there is one."""
    if not any(isinstance(op, llvm.Alias) for op in module.regions[0].entry):
        return module
    copy: Operation = module.clone()
    for alias in [op for op in copy.regions[0].entry if isinstance(op, llvm.Alias)]:
        original = alias.regions[0].entry.terminator.operands[0].op
        if not isinstance(original, llvm.AddressOf):
            continue
        if alias.linkage not in _LOCAL:
            _export_copy(copy, alias)
        for op in copy.walk():
            if isinstance(op, llvm.AddressOf) and op.global_name == alias.sym_name:
                op.global_name = original.global_name
            elif isinstance(op, llvm.Call) and op.callee == alias.sym_name:
                op.callee = original.global_name
        alias.erase()
    return copy


def _export_copy(module: Operation, alias: llvm.Alias) -> None:
    """SPIR-V exports a symbol under one name. A copy of a function does what its alias would."""
    symbols = SymbolTable(module)
    target: Operation | None = alias
    seen = set()
    while isinstance(target, llvm.Alias) and target not in seen:
        seen.add(target)
        address = target.regions[0].entry.terminator.operands[0].op
        target = symbols.lookup(address.global_name) if isinstance(address, llvm.AddressOf) else None
    if not isinstance(target, llvm.Func):
        raise alias.error("exports a variable under a second name, which SPIR-V cannot do; make the alias internal")
    twin = target.clone()
    twin.sym_name, twin.linkage = alias.sym_name, alias.linkage
    module.regions[0].entry.insert(twin, alias)


def _linkage(op: llvm.Func | llvm.Global, is_defined: bool) -> spirv.LinkageAttributesAttr | None:
    if not is_defined:
        return linkage(op.sym_name, "Import")
    return None if op.linkage in _LOCAL else linkage(op.sym_name, "Export")


def _ordered_globals(module: Operation) -> list[llvm.Global]:
    """Each after those whose addresses it holds. LLVM's own, such as `llvm.used`, are left out."""
    variables = [op for op in module.regions[0].entry if isinstance(op, llvm.Global)]
    kept = {op.sym_name: op for op in variables if not op.sym_name.startswith("llvm.")}
    needs = {name: [each.global_name for each in op.walk(llvm.AddressOf)] for name, op in kept.items()}
    try:
        return [kept[name] for name in TopologicalSorter(needs).static_order() if name in kept]
    except CycleError as error:
        raise kept[error.args[1][0]].error("holds its own address, which SPIR-V cannot say") from None


def _has_value(source: llvm.Global) -> bool:
    if not has_counterpart(source.global_type):
        return False
    if source.value is not None:
        return True
    return not isinstance(source.initializer.entry.terminator.operands[0].op, llvm.Undef | llvm.Poison)


def _add_global(lowering: OpenCLLowering, source: llvm.Global) -> None:
    name = source.sym_name
    is_defined = source.value is not None or not source.initializer.is_empty
    if name.startswith(_BUILT_IN) and not is_defined:
        lowering.symbols[name] = built_in(lowering, name.removeprefix(_BUILT_IN))
        return
    storage, type = storage_class(source.addr_space), stored_type(source.global_type)
    if storage in ("Function", "Generic"):
        storage = "CrossWorkgroup"  # its address keeps this class, so a use that needs the other is an error

    def first_value() -> Value:
        if source.value is not None:
            return constant(source.value, type)
        return lower_initializer(lowering, source.initializer)

    initializer = add_initializer(lowering, name, first_value) if is_defined and _has_value(source) else None
    with lowering.variables:
        variable = lowering.symbols[name] = spirv.GlobalVariable(
            spirv.PointerType(type, storage), name, initializer, linkage_attributes=_linkage(source, is_defined)
        )
    given = metadata.decorations_of(source)
    if source.constant:
        decorate(variable, ("Constant",))
    decorate(variable, *given)
    if source.alignment and all(each[0] != "Alignment" for each in given):
        decorate(variable, ("Alignment", source.alignment))


def _parameter_type(lowering: OpenCLLowering, source: llvm.Func, index: int) -> Type:
    type = source.function_type.inputs[index]
    attributes = source.arg_attrs[index].entries if source.arg_attrs else {}
    for name in ("llvm.byval", "llvm.sret", "llvm.byref"):
        held = attributes.get(name)
        if isinstance(held, TypeAttr) and isinstance(type, llvm.PointerType):
            if name == "llvm.byval" or has_counterpart(held.value):
                return spirv.PointerType(convert_type(held.value), storage_class(type.address_space))
    if source.is_external:
        return convert_type(type)
    if source.cconv != "spir_kernelcc":
        return inferred_type(source.body.arguments[index], lowering.sources)
    spellings = metadata.node(source, "kernel_arg_base_type")
    spelling = spellings[index] if isinstance(spellings, list) and index < len(spellings) else ""
    return kernel_parameter_type(source.body.arguments[index], lowering.sources, str(spelling))


def _declare(lowering: OpenCLLowering, source: llvm.Func, is_kernel: bool, is_called: bool) -> spirv.Func:
    signature, name = source.function_type, source.sym_name
    if signature.variadic:
        raise Error(f"'{name}' takes a variable number of arguments, which SPIR-V cannot say")
    indices = range(len(signature.inputs))
    inputs = [_parameter_type(lowering, source, index) for index in indices]
    outputs = [] if isinstance(signature.return_type, llvm.VoidType) else [convert_type(signature.return_type)]
    if is_kernel and outputs:
        raise Error(f"the kernel '{name}' must return void")
    parameters = [
        DictionaryAttr(decorations(metadata.parameter_decorations(source, index), "spv.")) for index in indices
    ]
    control = ["Inline"] if source.always_inline else ["DontInline"] if source.no_inline else []
    with lowering.functions:
        function = lowering.symbols[name] = spirv.Func(
            sym_name=lowering.fresh_name(f"{name}.body") if is_kernel and is_called else name,
            function_type=FunctionType(inputs, outputs),
            function_control=frozenset(control),
            linkage_attributes=None if is_kernel else _linkage(source, not source.is_external),
            arg_attrs=parameters if any(each.entries for each in parameters) else None,
            regions=[Region([] if source.is_external else [Block(inputs)])],
        )
    decorate(function, *metadata.decorations_of(source))
    if is_kernel and is_called:  # SPIR-V forbids calling an entry point
        entry = add_function(lowering, name, inputs, lambda *arguments: make.call(function, arguments))
        entry.arg_attrs = function.arg_attrs
    return function
