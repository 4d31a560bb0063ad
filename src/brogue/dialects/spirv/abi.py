"""`--spirv-lower-abi-attrs`: a kernel's arguments become global variables, and its attributes an entry point.

Each bound argument gets a global variable, whose address is taken, or whose value is loaded, at the start of the body.
The function is left with no parameters, as an entry point must be. Its entry point lists the variables that it and its
callees use. A setting becomes an execution mode only if the target allows that, and else stays in the attribute.
"""

from __future__ import annotations

from typing import Any

from brogue.analysis.symbols import SymbolTable
from brogue.dialects import spirv
from brogue.dialects.spirv.attributes import (
    ENTRY_POINT_ABI,
    INTERFACE_VAR_ABI,
    EntryPointABIAttr,
    InterfaceVarABIAttr,
    TargetEnvAttr,
    target_env_of,
)
from brogue.dialects.spirv.enums import ExecutionModeAttr
from brogue.dialects.spirv.layout import laid_out
from brogue.dialects.spirv.needs import enum_needs
from brogue.dialects.spirv.target import Allowance
from brogue.dialects.spirv.types import PointerType, StructType, is_scalar, is_vector
from brogue.ir.attributes import DictionaryAttr, SymbolRefAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import I32, FunctionType
from brogue.passes.registry import define_pass
from brogue.rewrite import Rewriter


def _variable(owner: Any, suffix: str, type: PointerType, abi: InterfaceVarABIAttr) -> spirv.GlobalVariable:
    variable = spirv.GlobalVariable(
        type,
        f"{owner.sym_name}_{suffix}",
        binding=abi.binding,
        descriptor_set=abi.descriptor_set,
        location=owner.location,
    )
    variable.move_before(owner)
    return variable


def _illegal(op: Operation, reason: str) -> Exception:
    return op.error(f"failed to legalize operation '{op.name}' that was explicitly marked illegal", named=False).note(
        reason
    )


def _variable_type(function: spirv.Func, type: Type, abi: InterfaceVarABIAttr) -> PointerType:
    if (is_scalar(type) or is_vector(type)) and abi.storage_class is not None:
        type = PointerType(StructType([type]), abi.storage_class)
    if not isinstance(type, PointerType):
        raise _illegal(
            function, f"an argument must be a pointer, or a scalar with a storage class, but one is '{type}'"
        )
    if isinstance(type.pointee, StructType):
        return PointerType(laid_out(type.pointee)[0], type.storage_class)
    return type


def _lower_arguments(function: spirv.Func) -> None:
    bindings = [function.input_attributes(index).get(INTERFACE_VAR_ABI) for index in range(len(function.input_types))]
    if not any(abi is not None for abi in bindings):
        return
    if function.get_attribute(ENTRY_POINT_ABI) is None or function.is_external:
        raise _illegal(function, f"only a function with a body and '{ENTRY_POINT_ABI}' can have its arguments bound")
    entry = function.body.entry
    rewriter = Rewriter(entry.first_op)
    rewriter.set_location(function.location)
    for index, (argument, abi) in enumerate(zip(entry.arguments, bindings, strict=True)):
        if not isinstance(abi, InterfaceVarABIAttr):
            raise _illegal(function, f"argument #{index} has no '{INTERFACE_VAR_ABI}'")
        variable = _variable(function, f"arg_{index}", _variable_type(function, argument.type, abi), abi)
        value: Value = rewriter.insert(spirv.AddressOf(variable.sym_name, result_types=[variable.type])).result
        if not isinstance(argument.type, PointerType):
            value = rewriter.insert(spirv.Load(spirv.AccessChain(value, [spirv.constant(0, I32)]))).result
        elif value.type is not argument.type and argument.is_used:
            value = rewriter.insert(spirv.Bitcast(value, result_types=[argument.type])).result
        argument.replace_uses_with(value)
    while entry.arguments:
        entry.erase_argument(len(entry.arguments) - 1)
    function.function_type = FunctionType([], function.output_types)
    function.arg_attrs = None


def _lower_graph(graph: spirv.ARMGraph) -> None:
    interface = []
    for side, types, attributes in (
        ("arg", graph.input_types, graph.input_attributes),
        ("res", graph.output_types, graph.output_attributes),
    ):
        remaining = []
        for index, type in enumerate(types):
            entries = dict(attributes(index).entries)
            abi = entries.pop(INTERFACE_VAR_ABI, None)
            if not isinstance(abi, InterfaceVarABIAttr):
                raise _illegal(graph, f"each input and output needs '{INTERFACE_VAR_ABI}'")
            pointer = PointerType(type, abi.storage_class or "UniformConstant")
            interface.append(SymbolRefAttr(_variable(graph, f"{side}_{index}", pointer, abi).sym_name))
            remaining.append(DictionaryAttr(entries))
        setattr(graph, f"{side}_attrs", remaining if any(each.entries for each in remaining) else None)
    spirv.ARMGraphEntryPoint(graph.sym_name, interface, location=graph.location).move_before(graph)


def _interface(function: spirv.Func, symbols: SymbolTable, version: str) -> list[SymbolRefAttr]:
    """The variables that the function, or one that it calls, uses. Before 1.4, only inputs and outputs count."""
    names: dict[str, None] = {}
    reached: list[Operation] = [function]
    for each in reached:
        for op in each.walk():
            if isinstance(op, spirv.AddressOf):
                if version >= "v1.4" or op.result.type.storage_class in ("Input", "Output"):
                    names[op.variable] = None
            elif isinstance(op, spirv.FunctionCall):
                callee = symbols.lookup(op.callee)
                if callee is not None and callee not in reached:
                    reached.append(callee)
    return [SymbolRefAttr(name) for name in names]


def _add_entry_point(module: spirv.Module, function: spirv.Func, abi: EntryPointABIAttr, target: TargetEnvAttr) -> None:
    models = {"Kernel": "Kernel", "Shader": "GLCompute"}
    model = next((models[name] for name in target.vce.capabilities if name in models), None)
    if model is None:
        message = "lower entry point failure: could not select execution model based on 'spirv.target_env'"
        raise function.error(message, named=False)
    allowance, name = Allowance(target), function.sym_name
    rewriter = Rewriter(module.body.entry)
    rewriter.set_location(function.location)
    rewriter.insert(spirv.EntryPoint(model, name, _interface(function, SymbolTable(module), allowance.version)))
    left: dict[str, Any] = {}
    modes = {"workgroup_size": "LocalSize", "subgroup_size": "SubgroupSize", "target_width": "SignedZeroInfNanPreserve"}
    for field, mode in modes.items():
        value = getattr(abi, field)
        if value is None:
            continue
        if all(map(allowance.first, enum_needs(ExecutionModeAttr(mode)).capabilities)):
            rewriter.insert(spirv.ExecutionMode(name, mode, [value] if isinstance(value, int) else value.values))
        else:
            left[field] = value
    function.set_attribute(ENTRY_POINT_ABI, EntryPointABIAttr(**left) if left else None)


@define_pass("spirv-lower-abi-attrs", anchor="spirv.module", title="SPIRVLowerABIAttributesPass")
def lower_abi_attributes(module: spirv.Module) -> None:
    """Turn the ABI attributes of kernels into global variables, entry points and execution modes."""
    target = target_env_of(module)
    if target is None:
        raise module.error("missing SPIR-V target env attribute")
    for op in [op for block in module.body for op in block]:
        if isinstance(op, spirv.ARMGraph) and op.entry_point:
            if any(each.get(INTERFACE_VAR_ABI) for each in (*(op.arg_attrs or ()), *(op.res_attrs or ()))):
                _lower_graph(op)
        elif isinstance(op, spirv.Func):
            _lower_arguments(op)
            abi = op.get_attribute(ENTRY_POINT_ABI)
            if isinstance(abi, EntryPointABIAttr):
                _add_entry_point(module, op, abi, target)
