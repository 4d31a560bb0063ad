"""A kernel as an entry point: memrefs become buffers, scalars push constants, and marked arguments ids."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final

from brogue.analysis.symbols import SymbolTable
from brogue.conversions.to_spirv.control import inline_region
from brogue.conversions.to_spirv.indices import Index, index_attribute
from brogue.conversions.to_spirv.lowering import Lowered, VulkanLowering
from brogue.conversions.to_spirv.memory import add_global, storage_of
from brogue.conversions.to_spirv.requirements import deduce_requirements
from brogue.conversions.to_spirv.rules import RULES
from brogue.conversions.to_spirv.views import Scalar, View, access, row_major, stored_type
from brogue.dialects import func, spirv
from brogue.dialects.spirv import make
from brogue.ir.attributes import DictionaryAttr, IntegerAttr, SymbolRefAttr, TypeAttr
from brogue.ir.builder import located
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, F16, F32, I32, I64, INDEX, FloatType, FunctionType, MemRefType, VectorType
from brogue.support.spelling import suggestion

if TYPE_CHECKING:
    from brogue.dialects import gpu

    Kernel = func.Func | gpu.Func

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


def workgroup_size(function: Kernel) -> list[int] | None:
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
    return make.resize(built_in(lowering, _IDS[name], axis.value), lowering.scalar_type(argument.type))


def built_in(lowering: VulkanLowering, name: str, axis: int | None = None) -> Value:
    """One of Vulkan's inputs, as an `i32`."""
    variable = lowering.module.lookup(f"__builtin_{name}")
    if not isinstance(variable, spirv.GlobalVariable):
        type = I32 if axis is None else VectorType([3], I32)
        variable = add_global(lowering, f"__builtin_{name}", type, "Input", built_in=name)
    value = spirv.Load(make.address(variable)).result
    return value if axis is None else make.extract(value, axis)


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
    count = index_attribute(type.num_elements, lowering.index_type).value if type.has_static_shape else 0
    base = make.address(add_buffer(lowering, name, binding, stored_type(element), count))
    return View(base, "StorageBuffer", element, 0, sizes, row_major(sizes))


def add_buffer(
    lowering: VulkanLowering, name: str, binding: int, element: Scalar, count: int = 0
) -> spirv.GlobalVariable:
    """A storage buffer of `count` elements, or with 0 of as many as are bound to it."""
    stride = element.width // 8
    array = spirv.ArrayType(element, count, stride) if count else spirv.RuntimeArrayType(element, stride)
    block = spirv.StructType([array], [0], decorations=_BLOCK)
    return add_global(lowering, name, block, "StorageBuffer", descriptor_set=0, binding=binding)


def kernel_arguments(lowering: VulkanLowering, kernel: Kernel) -> list[Lowered]:
    arguments = kernel.body.arguments[: len(kernel.input_types)]
    values: dict[Value, Lowered] = {}
    for argument, marks in zip(arguments, kernel.arg_attrs or (), strict=False):
        if (found := _id(lowering, argument, marks.entries)) is not None:
            values[argument] = [found]
    passed = [argument for argument in arguments if argument not in values]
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
    return [values[argument] for argument in arguments]


@RULES.lower(func.Func)
def _kernel(op: func.Func, lowering: VulkanLowering) -> None:
    lowering.callers.append(op)
    inline_region(lowering, op.body, kernel_arguments(lowering, op), ())
    spirv.Return()


def _signature(kernel: Kernel) -> FunctionType:
    marks = zip(kernel.body.arguments, kernel.arg_attrs or (), strict=False)
    ids = [argument for argument, mark in marks if _id_names(mark.entries)]
    arguments = kernel.body.arguments[: len(kernel.input_types)]
    return FunctionType([each.type for each in arguments if each not in ids], ())


def _lower_kernel(lowering: VulkanLowering, kernel: Kernel, sizes: Sequence[int] | None) -> FunctionType:
    """Fill the lowering's function and make it an entry point; gives the signature of a launch.

    Without the `sizes` of its workgroup, the launch must write them into the entry point's `LocalSize`.
    """
    if kernel.body.is_empty or kernel.function_type.results:
        raise kernel.error("is a kernel, so it must have a body and return nothing")
    lowering.block_size = sizes
    with lowering:
        lowering.lower_op(kernel)
    function, name, module = lowering.function, lowering.function.sym_name, lowering.module.op.regions[0].entry
    inputs = [op.variable for op in function.walk(spirv.AddressOf) if op.result.type.storage_class == "Input"]
    floats = {type.width for op in function.walk() for type in op.result_types if isinstance(type, FloatType)}
    module.append(function)  # after its variables
    with module, located(kernel.location):
        spirv.EntryPoint("GLCompute", name, [SymbolRefAttr(each) for each in inputs])
        spirv.ExecutionMode(name, "LocalSize", sizes or [1, 1, 1])
        for width in () if lowering.is_fast else sorted(floats):
            spirv.ExecutionMode(name, "SignedZeroInfNanPreserve", [width])
    return _signature(kernel)


def _new_function(kernel: Kernel) -> spirv.Func:
    body = Region([Block()])
    return spirv.Func(kernel.sym_name, FunctionType((), ()), frozenset(), regions=[body], location=kernel.location)


def lower_kernels(
    source: Operation,
    kernels: Mapping[Any, Sequence[int] | None],
    new_lowering: Callable[[SymbolTable, spirv.Func], VulkanLowering],
) -> spirv.Module:
    """A module with an entry point for each of the kernels in `source`, which come with their workgroup sizes."""
    module = spirv.Module("Logical", "GLSL450", location=source.location)
    module.body.append(Block())
    table, entries = SymbolTable(module), {kernel: _new_function(kernel) for kernel in kernels}
    for function in entries.values():  # first, so that they keep their names
        table.insert(function)
    signatures, capabilities = {}, set[str]()
    for kernel, sizes in kernels.items():
        lowering = new_lowering(table, entries[kernel])
        signatures[kernel.sym_name] = TypeAttr(_lower_kernel(lowering, kernel, sizes))
        capabilities |= lowering.capabilities
    deduce_requirements(module, "v1.3", sorted(capabilities))
    module.set_attribute(SIGNATURES, DictionaryAttr(signatures))
    return module
