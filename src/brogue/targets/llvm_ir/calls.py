"""The text of calls: of functions, of intrinsics and of assembly."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.calls import Bundled, FunctionCall
from brogue.dialects.llvm.intrinsic_ops import Intrinsic, IntrinsicOp, Property
from brogue.dialects.llvm.memory import MemoryAccess
from brogue.ir.attributes import DictionaryAttr, TypeAttr
from brogue.ir.core import Operation, Value, position_of
from brogue.ir.term import Type
from brogue.support.diagnostics import Error, emit
from brogue.support.interning import memoized
from brogue.targets.llvm_ir import attachments
from brogue.targets.llvm_ir.attributes import convention, fast_math, function_attributes, parameter_attributes
from brogue.targets.llvm_ir.constants import from_attribute
from brogue.targets.llvm_ir.kept import elements
from brogue.targets.llvm_ir.kept_instructions import debug_record, metadata_arguments
from brogue.targets.llvm_ir.spelling import identifier, quote, words
from brogue.targets.llvm_ir.state import BodyState
from brogue.targets.llvm_ir.type_names import TypeNames, mangle

# How many fixed parameters the variadic intrinsics have; a call must spell out their types.
_VARIADIC_INTRINSICS: Final = {
    "llvm.coro.end.async": 2,
    "llvm.coro.end.results": 0,
    "llvm.coro.suspend.async": 3,
    "llvm.coro.suspend.retcon": 0,
    "llvm.experimental.deoptimize": 0,
    "llvm.experimental.gc.statepoint": 5,
    "llvm.experimental.guard": 1,
    "llvm.experimental.patchpoint": 4,
    "llvm.experimental.stackmap": 2,
    "llvm.fake.use": 0,
    "llvm.icall.branch.funnel": 0,
    "llvm.localescape": 0,
}
_METADATA_PREFIXES: Final = {"roundingmode": "round", "fpExceptionBehavior": "fpexcept"}


def result_type(op: Operation) -> Type:
    types = op.result_types
    return types[0] if types and op.name != "llvm.intr.coro.end" else llvm.VOID  # that op has outlived its result


def _dictionaries(op: Operation, field: str, name: str) -> Any:
    """The attributes of the arguments or the result: a property, or what is kept for an op that has none."""
    stated = op.get_attribute(name)
    if stated is None:
        return getattr(op, field, None)
    if not all(isinstance(each, DictionaryAttr) for each in elements(stated)):
        raise Error(f"expected '{name}' to hold dictionaries")
    return elements(stated)


def _kept_attributes(op: Operation) -> str:
    return "" if op.get_attribute(kept.PASSTHROUGH) is None else function_attributes(op)


def _arguments(body: BodyState, op: Operation, values: Sequence[Value]) -> list[str]:
    attributes = _dictionaries(op, "arg_attrs", kept.ARG_ATTRS)
    if not attributes:
        return [body.typed(value) for value in values]
    types = body.types
    return [
        words(types[value.type], parameter_attributes(op, attributes, index, types), body.name(value))
        for index, value in enumerate(values)
    ]


def _bundles(body: BodyState, op: Operation) -> str:
    bundles = op.bundles if isinstance(op, Bundled) else ()
    return f"[ {', '.join([f'{quote(tag)}({body.all_typed(values)})' for tag, values in bundles])} ]" if bundles else ""


def _call(
    body: BodyState, op: Operation, callee: str, arguments: list[str], type: Type | None = None, after: str = ""
) -> str:
    """`type` is the callee's, where the result's is not enough."""
    result, tail = result_type(op), getattr(op, "tail_call_kind", "none")
    text = words(
        "" if tail == "none" else tail,
        op.name[5:] if op.spec.is_terminator else "call" + fast_math(op, result),
        convention(getattr(op, "cconv", "ccc")),
        parameter_attributes(op, _dictionaries(op, "res_attrs", kept.RES_ATTRS), 0, body.types),
        _callee_space(body, op),
        body.types[type or result],
        f"{callee}({', '.join(arguments)})",
        after,
        _bundles(body, op),
    )
    return text + attachments.aliasing(body, op) if isinstance(op, MemoryAccess) else text


def _callee_space(body: BodyState, op: Operation) -> str:
    if not isinstance(op, FunctionCall) or op.callee is not None:
        return ""
    space = getattr(op.operands[0].type, "address_space", 0)
    return "" if space == body.module.layout.program_address_space else f"addrspace({space})"


def call(body: BodyState, op: FunctionCall) -> str:
    name, type = op.callee, op.var_callee_type
    if name is None and not (op.callee_operands and isinstance(op.callee_operands[0].type, llvm.PointerType)):
        raise op.error("needs a callee, or a pointer to one")
    callee = body.name(op.callee_operands[0]) if name is None else body.module.symbol(name)
    function = None if name is None else body.module.symbols[name]
    if type is None and isinstance(function, llvm.Func) and function.function_type.variadic:
        type = function.function_type
    return _call(body, op, callee, _arguments(body, op, op.call_arguments()), type, function_attributes(op))


def invoke(body: BodyState, op: llvm.Invoke) -> str:
    return f"{call(body, op)} to {body.label(op, 0)} unwind {body.label(op, 1)}{attachments.branching(body, op)}"


@memoized
def _is_intrinsic(name: str, result: Type, arguments: tuple[Type, ...], variadic: Type | None) -> bool:
    """Only LLVM has the list of its thousands of intrinsics, so its reader is shown one call."""
    from llvmlite import binding

    types = TypeNames()
    passed = [f"{types[type]} {'!{}' if isinstance(type, llvm.MetadataType) else 'poison'}" for type in arguments]
    call = f"call {types[variadic or result]} @{identifier(name)}({', '.join(passed)})"
    try:
        binding.parse_assembly(
            "\n".join([*types.definitions, "define void @f() {", call, "ret void }"]), binding.create_context()
        )
    except RuntimeError:
        return False
    return True


def _check_intrinsic(op: llvm.CallIntrinsic, variadic: Type | None) -> None:
    result, arguments = result_type(op), tuple(value.type for value in op.args)
    if find_spec("llvmlite") is None:
        emit("warning", f'the call of "{op.intrin}" is not checked, since llvmlite is not installed', position_of(op))
    elif not _is_intrinsic(op.intrin, result, arguments, variadic):
        raise Error(f"could not find LLVM intrinsic: \"{op.intrin}\" of type '{llvm.FunctionType(result, arguments)}'")


def call_intrinsic(body: BodyState, op: llvm.CallIntrinsic) -> str:
    """LLVM's reader declares the intrinsic, and adds the types to an overloaded name."""
    fixed = next((count for name, count in _VARIADIC_INTRINSICS.items() if op.intrin.startswith(name)), None)
    type = None if fixed is None else llvm.FunctionType(result_type(op), [each.type for each in op.args[:fixed]], True)
    if op.intrin not in body.module.symbols:  # as in an imported module, which may come from a newer LLVM
        _check_intrinsic(op, type)
    arguments = _arguments(body, op, op.args)
    if any(isinstance(each.type, llvm.MetadataType) for each in op.args):
        arguments = metadata_arguments(body, op, arguments)
    return _call(body, op, f"@{identifier(op.intrin)}", arguments, type, _kept_attributes(op))


def _with_attribute(body: BodyState, value: Value, argument: str, attribute: str) -> str:
    type = body.types[value.type]
    return f"{type} {attribute}{argument[len(type) :]}"


def inline_asm(body: BodyState, op: llvm.InlineAsm | llvm.CallBr) -> str:
    arguments = _arguments(body, op, op.operands_)
    for index, (value, attributes) in enumerate(zip(op.operands_, op.operand_attrs or (), strict=False)):
        element = attributes.get("elementtype") if isinstance(attributes, DictionaryAttr) else None
        if isinstance(element, TypeAttr):
            arguments[index] = _with_attribute(
                body, value, arguments[index], f"elementtype({body.types[element.value]})"
            )
    flags = (
        "sideeffect" if op.has_side_effects else "",
        "alignstack" if op.is_align_stack else "",
        "inteldialect" if op.asm_dialect == "intel" else "",
    )
    callee = words("asm", *flags, f"{quote(op.asm_string)}, {quote(op.constraints)}")
    return _call(body, op, callee, arguments, after=_kept_attributes(op))


def assembly_goto(body: BodyState, op: llvm.CallBr) -> str:
    labels = [body.label(op, index) for index in range(len(op.successors))]
    return f"{inline_asm(body, op)} to {labels[0]} [{', '.join(labels[1:])}]"


def _immediate(body: BodyState, op: IntrinsicOp, name: str) -> tuple[Type, str]:
    value: Any = op.get_attribute(name)
    field = op.INTRINSIC.fields[name]
    if isinstance(value, llvm.AliasScopeAttr):
        return llvm.MetadataType(), f"metadata {body.metadata.list_of([value])}"
    if name in _METADATA_PREFIXES and isinstance(field, Property):
        return llvm.MetadataType(), f'metadata !"{_METADATA_PREFIXES[name]}.{field.constraint.unwrap(value)}"'
    return value.type, body.module.constants.typed(from_attribute(value, value.type))


def _pointer_alignment(body: BodyState, op: Any) -> int:
    """What some intrinsics say with an attribute on their pointer."""
    if op.INTRINSIC.name.startswith("matrix.column"):
        return body.module.layout.alignment((op.results or op.operands)[0].type.element_type)
    return getattr(op, "alignment", 0)


def _overloaded_name(row: Intrinsic, result: Type, parameters: Sequence[Type]) -> str:
    name = row.llvm_name
    for overload in row.overloads:
        if overload[0] != "r":
            type = parameters[int(overload)]
        elif overload == "r":
            type = result
        elif isinstance(result, llvm.StructType) and len(result.body) == 2:
            type = result.body[int(overload[1])]
        else:
            raise Error(f"'{row.llvm_name}' gives a struct of two members, not '{result}'")
        name += f".{mangle(type)}"
    return name


def intrinsic(body: BodyState, op: IntrinsicOp) -> str:
    row, result, types = op.INTRINSIC, result_type(op), body.types
    if row.name.startswith("dbg."):
        return debug_record(body, op)
    values = op.operands[:1] if isinstance(op, Bundled) else op.operands[: len(row.arguments)]
    parameters, arguments = [value.type for value in values], _arguments(body, op, values)
    if "pass_thru" in row.fields and len(values) == 2:
        parameters.append(result)
        arguments.append(f"{types[result]} poison")
    alignment = _pointer_alignment(body, op)
    if alignment:
        at = 0 if op.results else 1
        arguments[at] = _with_attribute(body, values[at], arguments[at], f"align {alignment}")
    for position, field in row.immediates.items():
        type, text = _immediate(body, op, field)
        parameters.insert(position, type)
        arguments.insert(position, text)
    name = _overloaded_name(row, result, parameters)
    if name not in body.module.declarations and name not in body.module.symbols:
        body.module.declarations[name] = f"declare {types[result]} @{identifier(name)}({types.listed(parameters)})"
    after = words("strictfp" if "fpExceptionBehavior" in row.fields else "", _kept_attributes(op))
    return _call(body, op, f"@{identifier(name)}", arguments, after=after) + attachments.nontemporal(body, op)
