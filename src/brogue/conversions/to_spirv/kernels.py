"""A kernel as an entry point: memrefs become buffers, scalars push constants, and marked arguments ids."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from brogue.conversions.to_spirv.control import inline_region
from brogue.conversions.to_spirv.indices import Index, index_attribute
from brogue.conversions.to_spirv.lowering import Lowered, VulkanLowering
from brogue.conversions.to_spirv.memory import add_global, storage_of
from brogue.conversions.to_spirv.rules import RULES
from brogue.conversions.to_spirv.views import Scalar, View, access, row_major, stored_type
from brogue.dialects import func, spirv
from brogue.dialects.spirv import make
from brogue.ir.attributes import IntegerAttr, SymbolRefAttr
from brogue.ir.builder import located
from brogue.ir.core import Block, Region, Value
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import DYNAMIC, F16, F32, I32, I64, INDEX, FloatType, FunctionType, MemRefType, VectorType
from brogue.support.spelling import suggestion

WORKGROUP_SIZE: Final = "kernel.workgroup_size"
SIGNATURES: Final = "kernel.signatures"
"""On the spirv.module: the type of each kernel without its ids, by which a launch checks shapes and passes sizes."""

_IDS: Final = {
    "kernel.global_id": "GlobalInvocationId",
    "kernel.local_id": "LocalInvocationId",
    "kernel.workgroup_id": "WorkgroupId",
    "kernel.workgroup_count": "NumWorkgroups",
}
_BLOCK: Final = [("Block", None)]


def workgroup_size(function: func.Func) -> list[int] | None:
    """In three dimensions; None if the function is not a kernel."""
    given, abi = function.get_attribute(WORKGROUP_SIZE), function.get_attribute("spirv.entry_point_abi")
    if given is None and abi is None:
        return None
    given = given or getattr(abi, "workgroup_size", None)
    sizes = list(given.values) if isinstance(given, DenseArrayAttr) and given.element_type is I32 else []
    if not 1 <= len(sizes) <= 3 or min(sizes) < 1:
        raise function.error(f"needs one to three positive sizes, as in '{WORKGROUP_SIZE} = array<i32: 64>'")
    return (sizes + [1, 1])[:3]


def _id_names(marks: Mapping[str, Attribute]) -> list[str]:
    return [name for name in marks if name.startswith("kernel.")]


def _id(lowering: VulkanLowering, argument: Value, marks: Mapping[str, Attribute]) -> Value | None:
    names = _id_names(marks)
    if not names:
        return None
    name, axis = names[0], marks[names[0]]
    if name not in _IDS:
        raise lowering.op.error(f"has an argument with the unknown mark '{name}'{suggestion(name, _IDS)}")
    if (
        len(names) > 1
        or argument.type not in (INDEX, I32, I64)
        or not isinstance(axis, IntegerAttr)
        or axis.value not in range(3)
    ):
        raise lowering.op.error(
            f"must mark an 'index', 'i32' or 'i64' with one id and its axis, as in '{{{name} = 0}}'"
        )
    symbol = f"__builtin_{_IDS[name]}"
    variable = lowering.module.lookup(symbol)
    if not isinstance(variable, spirv.GlobalVariable):
        variable = add_global(lowering, symbol, VectorType([3], I32), "Input", built_in=_IDS[name])
    return make.resize(
        make.extract(spirv.Load(make.address(variable)).result, axis.value), lowering.scalar_type(argument.type)
    )


def _pushed(lowering: VulkanLowering, name: str, types: list[Scalar]) -> list[Value]:
    """Scalars from push constants. Narrow ones take 32 bits, which every device can read."""
    if not types:
        return []
    members = [F32 if type is F16 else I32 if type.width < 32 else type for type in types]
    offsets, end = [], 0
    for size in [member.width // 8 for member in members]:
        offsets.append(end + -end % size)
        end = offsets[-1] + size
    base = make.address(
        add_global(lowering, name, spirv.StructType(members, offsets, decorations=_BLOCK), "PushConstant")
    )
    values = [spirv.Load(access(base, at)).result for at in range(len(members))]
    pairs = zip(values, types, strict=True)
    return [
        spirv.FConvert(value, result_types=[F16]).result if type is F16 else make.resize(value, type)
        for value, type in pairs
    ]


def _buffer(lowering: VulkanLowering, name: str, binding: int, type: MemRefType, sizes: list[Index]) -> View:
    if storage_of(lowering, type) != "StorageBuffer":
        raise lowering.refuse(f"an argument must be in the default memory space, unlike '{type}'")
    element = lowering.scalar_type(type)
    stored = stored_type(element)
    array: Type = spirv.RuntimeArrayType(stored, stored.width // 8)
    if type.has_static_shape and type.num_elements:
        array = spirv.ArrayType(
            stored, index_attribute(type.num_elements, lowering.index_type).value, stored.width // 8
        )
    block = spirv.StructType([array], [0], decorations=_BLOCK)
    variable = add_global(lowering, name, block, "StorageBuffer", descriptor_set=0, binding=binding)
    return View(make.address(variable), "StorageBuffer", element, 0, sizes, row_major(sizes))


def _arguments(lowering: VulkanLowering, kernel: func.Func) -> list[Lowered]:
    values: dict[Value, Lowered] = {}
    for argument, marks in zip(kernel.body.arguments, kernel.arg_attrs or (), strict=False):
        if (found := _id(lowering, argument, marks.entries)) is not None:
            values[argument] = [found]
    passed = [argument for argument in kernel.body.arguments if argument not in values]
    memrefs = [argument for argument in passed if isinstance(argument.type, MemRefType)]
    scalars = [argument for argument in passed if argument not in memrefs]
    for argument in scalars:
        if hasattr(argument.type, "element_type"):
            raise lowering.refuse(f"an argument must be a ranked memref or a scalar, unlike '{argument.type}'")
    size_types = [lowering.index_type] * sum(argument.type.num_dynamic_dims for argument in memrefs)
    pushed = iter(
        _pushed(
            lowering, f"{kernel.sym_name}_scalars", [lowering.scalar_type(each.type) for each in scalars] + size_types
        )
    )
    values |= {argument: [next(pushed)] for argument in scalars}
    for binding, argument in enumerate(memrefs):
        sizes = [next(pushed) if size == DYNAMIC else size for size in argument.type.shape]
        values[argument] = _buffer(lowering, f"{kernel.sym_name}_buffer{binding}", binding, argument.type, sizes)
    return [values[argument] for argument in kernel.body.arguments]


@RULES.lower(func.Func)
def _kernel(op: func.Func, lowering: VulkanLowering) -> None:
    lowering.callers.append(op)
    inline_region(lowering, op.body, _arguments(lowering, op), ())
    spirv.Return()


def _signature(kernel: func.Func) -> FunctionType:
    marks = zip(kernel.body.arguments, kernel.arg_attrs or (), strict=False)
    ids = [argument for argument, mark in marks if _id_names(mark.entries)]
    return FunctionType([each.type for each in kernel.body.arguments if each not in ids], ())


def lower_kernel(lowering: VulkanLowering, kernel: func.Func, sizes: list[int]) -> FunctionType:
    """Fill the lowering's function and make it an entry point; gives the signature of a launch."""
    if kernel.body.is_empty or kernel.function_type.results:
        raise kernel.error("is a kernel, so it must have a body and return nothing")
    with lowering:
        lowering.lower_op(kernel)
    function, name, module = lowering.function, lowering.function.sym_name, lowering.module.op.regions[0].entry
    inputs = [op.variable for op in function.walk(spirv.AddressOf) if op.result.type.storage_class == "Input"]
    floats = {type.width for op in function.walk() for type in op.result_types if isinstance(type, FloatType)}
    module.append(function)  # after its variables
    with module, located(kernel.location):
        spirv.EntryPoint("GLCompute", name, [SymbolRefAttr(each) for each in inputs])
        spirv.ExecutionMode(name, "LocalSize", sizes)
        for width in () if lowering.is_fast else sorted(floats):
            spirv.ExecutionMode(name, "SignedZeroInfNanPreserve", [width])
    return _signature(kernel)


def new_function(kernel: func.Func) -> spirv.Func:
    body = Region([Block()])
    return spirv.Func(kernel.sym_name, FunctionType((), ()), frozenset(), regions=[body], location=kernel.location)
