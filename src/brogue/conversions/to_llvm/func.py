"""Functions and calls. A memref argument is passed member by member, and several results as one struct."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.descriptors import Lowered, Unranked, from_parts, members, pack
from brogue.conversions.to_llvm.lowering import KEEP, Lowering, lowers
from brogue.conversions.to_llvm.types import convert, parameter_types, return_type, signature, try_convert
from brogue.dialects import func, llvm
from brogue.dialects.llvm.types import PTR, VOID
from brogue.ir.attributes import EMPTY_DICTIONARY, DictionaryAttr, IntegerAttr, TypeAttr
from brogue.ir.core import Block
from brogue.ir.term import Attribute, Type
from brogue.ir.types import BaseMemRefType, UnrankedMemRefType

C_INTERFACE: Final = "llvm.emit_c_interface"
_VARIADIC: Final = "func.varargs"


def _parameter_attributes(given: DictionaryAttr) -> DictionaryAttr:
    """Those such as `llvm.byval` hold a type."""
    entries = {
        name: TypeAttr(try_convert(value.value) or value.value) if isinstance(value, TypeAttr) else value
        for name, value in given.entries.items()
    }
    return DictionaryAttr(entries)


def _argument_attributes(op: func.Func) -> list[DictionaryAttr] | None:
    if not op.arg_attrs:
        return None
    spread = []
    for type, given in zip(op.function_type.inputs, op.arg_attrs, strict=True):
        if isinstance(type, BaseMemRefType):
            # They describe the data, so only pointers get them.
            spread += [
                given if isinstance(part, llvm.PointerType) else EMPTY_DICTIONARY for part in parameter_types(type)
            ]
        else:
            spread.append(_parameter_attributes(given))
    return spread


@lowers("func.func")
def _function(op: func.Func, b: Lowering) -> Any:
    flag = op.get_attribute(_VARIADIC)
    type = signature(op.function_type, isinstance(flag, IntegerAttr) and bool(flag.value))
    if type is None:
        return KEEP
    has_c_interface = C_INTERFACE in op.attributes
    if has_c_interface and type.variadic:
        raise op.error("C interface for variadic functions is not supported yet.", named=False)
    attributes: dict[str, Attribute] = {name: value for name, value in op.attributes.items() if name != _VARIADIC}
    if "llvm.linkage" in attributes:
        attributes["linkage"] = attributes.pop("llvm.linkage")
    results = op.res_attrs if op.res_attrs and len(op.res_attrs) == 1 else None
    new = llvm.Func(
        op.sym_name,
        type,
        sym_visibility=op.sym_visibility,
        arg_attrs=_argument_attributes(op),
        res_attrs=results and [_parameter_attributes(results[0])],
        no_inline=op.no_inline,
        attributes=attributes,
    )
    b.append(new).body.take_blocks(op.body)
    b.lower_regions(new, True, lambda: _take_arguments(b))
    if has_c_interface:
        _add_c_interface(op, new, b)
    return None


def _take_arguments(b: Lowering) -> None:
    entry = b.block
    old = entry.arguments
    for argument in old:
        parts = [entry.add_argument(type, argument.location) for type in parameter_types(argument.type)]
        is_memref = isinstance(argument.type, BaseMemRefType)
        lowered = from_parts(parts, argument.type) if is_memref else b.unpack(parts[0], argument.type)
        b.redirect(argument.uses, argument.type, lowered)
    for at in reversed(range(len(old))):
        entry.erase_argument(at)


def _add_c_interface(op: func.Func, new: llvm.Func, b: Lowering) -> None:
    """`_mlir_ciface_NAME` takes descriptors by address, and returns a struct through its first parameter."""
    returned = new.function_type.return_type
    indirect = isinstance(returned, llvm.StructType)
    inputs = op.function_type.inputs
    types = [PTR] * indirect + [PTR if isinstance(type, BaseMemRefType) else convert(type) for type in inputs]
    name = f"_mlir_ciface_{op.sym_name}"
    if b.library.find(name) is not None:
        raise op.error(f"cannot get a C interface: '{name}' is already defined")
    type = llvm.FunctionType(VOID if indirect else returned, types)
    wrapper = b.append(llvm.Func(name, type, sym_visibility=op.sym_visibility, attributes=dict(new.attributes)))
    outer = b.block, b.entry, b.constants, b.frame
    is_external = new.body.is_empty
    caller = new if is_external else wrapper
    b.block = b.entry = caller.body.append(Block(caller.function_type.inputs))
    b.constants, b.frame = {}, b.block
    if is_external:
        new.linkage = "private"
        _call_c(b, name, inputs, returned, indirect)
    else:
        arguments: list[V] = []
        for each, given in zip(inputs, b.block.arguments[indirect:], strict=True):
            is_memref = isinstance(each, BaseMemRefType)
            arguments += members(b, b.emit("load", [given], convert(each)), each) if is_memref else [given]
        results = b.call(op.sym_name, arguments, returned)
        if indirect:
            b.do("store", [results[0], b.block.arguments[0]])
        b.do("return", () if indirect else results)
    b.block, b.entry, b.constants, b.frame = outer


def _call_c(b: Lowering, name: str, inputs: Sequence[Type], returned: Type, indirect: bool) -> None:
    parameters = iter(b.block.arguments)
    arguments = [b.stack_slot(returned)] if indirect else []
    for type in inputs:
        parts = [next(parameters) for _ in parameter_types(type)]
        if isinstance(type, BaseMemRefType):
            arguments.append(b.stack_slot(convert(type)))
            b.do("store", [pack(b, from_parts(parts, type), type), arguments[-1]])
        else:
            arguments += parts
    results = b.call(name, arguments, VOID if indirect else returned)
    b.do("return", [b.emit("load", [arguments[0]], returned)] if indirect else results)


@lowers("func.return")
def _return(op: func.Return, b: Lowering) -> Any:
    if isinstance(b.block.parent_op, func.Func):
        return KEEP
    values = [b.lasting(operand) for operand in op.operands]
    b.do("return", [b.aggregate(return_type(op.operand_types), values)] if len(values) > 1 else values)
    return None


@lowers("func.call", "func.call_indirect")
def _call(op: func.Call | func.CallIndirect, b: Lowering) -> tuple[Lowered, ...]:
    arguments: list[V] = []
    for operand in op.call_arguments():
        if isinstance(operand.type, BaseMemRefType):
            arguments += [b.value(part) for part in b.get(operand).parts()]
        else:
            arguments.append(b.whole(operand))
    options: dict[str, Any] = {"attributes": dict(op.attributes)}
    returned = return_type(op.result_types)
    if isinstance(op, func.Call):
        options["no_inline"] = op.no_inline
        callee = b.library.find(op.callee)
        flag = None if callee is None else callee.get_attribute(_VARIADIC)
        if isinstance(flag, IntegerAttr) and flag.value:
            options["var_callee_type"] = llvm.FunctionType(returned, [each.type for each in arguments], True)
    values = b.call(op.callee if isinstance(op, func.Call) else b.get(op.callee), arguments, returned, **options)
    if len(op.results) > 1:
        values = tuple(b.member(values[0], at) for at in range(len(op.results)))
    return tuple(_receive(b, value, type) for value, type in zip(values, op.result_types, strict=True))


def _receive(b: Lowering, value: V, type: Type) -> Lowered:
    lowered = b.unpack(value, type)
    if not isinstance(type, UnrankedMemRefType):
        return lowered
    assert isinstance(lowered, Unranked)
    copy = lowered.copied(b)
    b.library.call(b, "free", [lowered.pointer], VOID)
    return copy


@lowers("func.constant")
def _constant(op: func.Constant, b: Lowering) -> V:
    return b.emit("mlir.addressof", [], PTR, global_name=op.value)
