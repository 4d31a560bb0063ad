"""Functions and calls. A memref argument is passed member by member, and several results as one struct.

With bare pointers, a memref argument or result is only the address of its data, and its type gives the rest.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.descriptors import Descriptor, Lowered, Unranked, from_parts, members, pack
from brogue.conversions.to_llvm.library import BARE_POINTERS, C_INTERFACE, VARARGS, has_varargs
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import convert, parameter_types, pointer_type, return_type, signature, try_convert
from brogue.dialects import func, llvm
from brogue.dialects.llvm.types import PTR, VOID
from brogue.ir.attributes import EMPTY_DICTIONARY, DictionaryAttr, TypeAttr
from brogue.ir.builder import building_at_start, sharing_constants
from brogue.ir.core import Block, Operation, add_argument_for
from brogue.ir.term import Attribute, Type
from brogue.ir.types import DYNAMIC, BaseMemRefType, FunctionType, MemRefType, UnrankedMemRefType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


def _parameter_attributes(given: DictionaryAttr) -> DictionaryAttr:
    """Those such as `llvm.byval` hold a type."""
    entries = {
        name: TypeAttr(try_convert(value.value) or value.value) if isinstance(value, TypeAttr) else value
        for name, value in given.entries.items()
    }
    return DictionaryAttr(entries)


def _as_passed(op: Operation, types: Sequence[Type], is_bare: bool) -> Sequence[Type]:
    """With bare pointers, `types` with a pointer in place of each memref."""
    if not is_bare:
        return types
    for type in types:
        layout = type.strides_and_offset() if isinstance(type, MemRefType) else None
        if isinstance(type, BaseMemRefType) and (layout is None or DYNAMIC in (*type.shape, *layout[0], layout[1])):
            raise op.error(f"cannot pass '{type}' as a bare pointer: its sizes, strides and offset must be static")
    return [pointer_type(type) if isinstance(type, MemRefType) else type for type in types]


def _from_pointer(pointer: V, type: MemRefType) -> Descriptor:
    return Descriptor(pointer, pointer, 0, [0] * type.rank, [0] * type.rank).typed(type)


def _argument_attributes(op: func.Func, passed: Sequence[Type]) -> list[DictionaryAttr] | None:
    if not op.arg_attrs:
        return None
    spread = []
    for type, given in zip(passed, op.arg_attrs, strict=True):
        if isinstance(type, BaseMemRefType):
            # They describe the data, so only pointers get them.
            spread += [
                given if isinstance(part, llvm.PointerType) else EMPTY_DICTIONARY for part in parameter_types(type)
            ]
        else:
            spread.append(_parameter_attributes(given))
    return spread


@RULES.lower("func.func")
def _function(op: func.Func, lowering: LLVMLowering) -> Any:
    is_bare = lowering.options.bare_pointers or BARE_POINTERS in op.attributes
    passed = FunctionType(_as_passed(op, op.input_types, is_bare), _as_passed(op, op.output_types, is_bare))
    type = signature(passed, has_varargs(op))
    if type is None:
        return NotImplemented
    has_c_interface = C_INTERFACE in op.attributes and not is_bare
    if has_c_interface and type.variadic:
        raise op.error("C interface for variadic functions is not supported yet.", named=False)
    attributes: dict[str, Attribute] = {name: value for name, value in op.attributes.items() if name != VARARGS}
    if "llvm.linkage" in attributes:
        attributes["linkage"] = attributes.pop("llvm.linkage")
    if attributes.pop("llvm.readnone", None) is not None:
        attributes["memory_effects"] = llvm.MemoryEffectsAttr(*["none"] * 6)
    results = op.res_attrs if op.res_attrs and len(op.res_attrs) == 1 else None
    new = llvm.Func(
        op.sym_name,
        type,
        sym_visibility=op.sym_visibility,
        arg_attrs=_argument_attributes(op, passed.inputs),
        res_attrs=results and [_parameter_attributes(results[0])],
        no_inline=op.no_inline,
        attributes=attributes,
    )
    new.body.take_blocks(op.body)
    if not new.body.is_empty:
        with sharing_constants(new.body.entry):
            _take_arguments(lowering, new.body.entry, passed.inputs)
            if lowering.is_wanted("cf"):
                lowering.convert_blocks(new.body)
    if has_c_interface:
        _add_c_interface(op, new, lowering)
    return None


def _take_arguments(lowering: LLVMLowering, entry: Block, passed: Sequence[Type]) -> None:
    old, lowered = entry.arguments, []
    with building_at_start(entry):
        for argument, type in zip(old, passed, strict=True):
            parts = [add_argument_for(entry, each, argument) for each in parameter_types(type)]
            is_spread = isinstance(type, BaseMemRefType)
            lowered.append(from_parts(parts, type) if is_spread else _receive(lowering, parts[0], argument.type))
        lowering.replace_arguments(entry, old, lowered)


def _add_c_interface(op: func.Func, new: llvm.Func, lowering: LLVMLowering) -> None:
    """`_mlir_ciface_NAME` takes descriptors by address, and returns a struct through its first parameter."""
    returned = new.function_type.return_type
    indirect = isinstance(returned, llvm.StructType)
    inputs = op.function_type.inputs
    types = [PTR] * indirect + [PTR if isinstance(type, BaseMemRefType) else convert(type) for type in inputs]
    name = f"_mlir_ciface_{op.sym_name}"
    if lowering.library.has(name):
        raise op.error(f"cannot get a C interface: '{name}' is already defined")
    type = llvm.FunctionType(VOID if indirect else returned, types)
    wrapper = llvm.Func(name, type, sym_visibility=op.sym_visibility, attributes=new.attributes)
    caller = new if new.body.is_empty else wrapper
    entry = caller.body.append(Block(caller.function_type.inputs))
    with entry, sharing_constants(entry):
        if caller is new:
            new.linkage = "private"
            _call_c(name, entry.arguments, inputs, returned)
        else:
            _call_from_c(op.sym_name, entry.arguments, inputs, returned)


def _call_from_c(name: str, parameters: Sequence[V], inputs: Sequence[Type], returned: Type) -> None:
    indirect = isinstance(returned, llvm.StructType)
    arguments: list[V] = []
    for type, given in zip(inputs, parameters[indirect:], strict=True):
        is_memref = isinstance(type, BaseMemRefType)
        arguments += members(llvm.Load.build(given, convert(type)).result, type) if is_memref else [given]
    results = make.call(name, arguments, returned)
    if indirect:
        llvm.Store(results[0], parameters[0])
    llvm.Return(results[0] if results and not indirect else None)


def _call_c(name: str, parameters: Sequence[V], inputs: Sequence[Type], returned: Type) -> None:
    indirect, remaining = isinstance(returned, llvm.StructType), iter(parameters)
    arguments = [make.stack_slot(returned)] if indirect else []
    for type in inputs:
        parts = [next(remaining) for _ in parameter_types(type)]
        if isinstance(type, BaseMemRefType):
            arguments.append(make.stack_slot(convert(type)))
            llvm.Store(pack(from_parts(parts, type), type), arguments[-1])
        else:
            arguments += parts
    results = make.call(name, arguments, VOID if indirect else returned)
    if indirect:
        results = llvm.Load.build(arguments[0], returned).results
    llvm.Return(results[0] if results else None)


@RULES.lower("func.return")
def _return(op: func.Return, lowering: LLVMLowering) -> Any:
    if isinstance(op.parent_op, func.Func):
        return NotImplemented
    is_bare = lowering.options.bare_pointers or BARE_POINTERS in getattr(op.parent_op, "attributes", ())
    passed = _as_passed(op, op.operand_types, is_bare)
    values = [
        lowering.lasting(operand) if type is operand.type else lowering.memref(operand).aligned
        for operand, type in zip(op.operands, passed, strict=True)
    ]
    if len(values) > 1:
        values = [make.aggregate(return_type(passed), values)]
    llvm.Return(values[0] if values else None)
    return None


@RULES.lower("func.call", "func.call_indirect")
def _call(op: func.Call | func.CallIndirect, lowering: LLVMLowering) -> tuple[Lowered, ...]:
    arguments: list[V] = []
    is_bare = lowering.options.bare_pointers
    is_bare = is_bare or (isinstance(op, func.Call) and lowering.library.has_bare_pointers(op.callee))
    _as_passed(op, op.operand_types, is_bare)
    for operand in op.call_arguments():
        if isinstance(operand.type, MemRefType) and is_bare:
            arguments.append(lowering.memref(operand).aligned)
        elif isinstance(operand.type, BaseMemRefType):
            arguments += [make.value(part) for part in lowering.get(operand).parts()]
        else:
            arguments.append(lowering.whole(operand))
    options: dict[str, Any] = {"attributes": dict(op.attributes)}
    returned = return_type(_as_passed(op, op.result_types, is_bare))
    if isinstance(op, func.Call):
        options["no_inline"] = op.no_inline
        if lowering.library.is_variadic(op.callee):
            options["var_callee_type"] = llvm.FunctionType(returned, [each.type for each in arguments], True)
    values = make.call(
        op.callee if isinstance(op, func.Call) else lowering.get(op.callee), arguments, returned, **options
    )
    if len(op.results) > 1:
        values = tuple(make.member(values[0], at) for at in range(len(op.results)))
    return tuple(_receive(lowering, value, type) for value, type in zip(values, op.result_types, strict=True))


def _receive(lowering: LLVMLowering, value: V, type: Type) -> Lowered:
    if isinstance(type, MemRefType) and isinstance(value.type, llvm.PointerType):
        return _from_pointer(value, type)
    lowered = lowering.split(value, type)
    if not isinstance(type, UnrankedMemRefType):
        return lowered
    assert isinstance(lowered, Unranked)
    copy = lowered.copied()
    lowering.call("free", [lowered.pointer])
    return copy


@RULES.lower("func.constant")
def _constant(op: func.Constant, lowering: LLVMLowering) -> V:
    return llvm.AddressOf.build(op.value, PTR).result
