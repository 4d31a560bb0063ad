"""A kernel as an entry point: memrefs become buffers, scalars push constants, and marked arguments ids."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.to_spirv.builder import NONE, Index, V
from brogue.conversions.to_spirv.control import inline_region
from brogue.conversions.to_spirv.lowering import Lowered, Lowering
from brogue.conversions.to_spirv.memory import storage_of
from brogue.conversions.to_spirv.views import View, row_major, stored_type
from brogue.dialects import func, spirv
from brogue.ir.attributes import IntegerAttr, SymbolRefAttr
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.term import Type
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


def _id(b: Lowering, argument: V, marks: dict[str, Any]) -> V | None:
    names = [name for name in marks if name.startswith("kernel.")]
    if not names:
        return None
    name, axis = names[0], marks[names[0]]
    if name not in _IDS:
        raise b.op.error(f"has an argument with the unknown mark '{name}'{suggestion(name, _IDS)}")
    if (
        len(names) > 1
        or argument.type not in (INDEX, I32, I64)
        or not isinstance(axis, IntegerAttr)
        or axis.value not in range(3)
    ):
        raise b.op.error(f"must mark an 'index', 'i32' or 'i64' with one id and its axis, as in '{{{name} = 0}}'")
    symbol = f"__builtin_{_IDS[name]}"
    variable: Any = b.module.lookup(symbol) or b.add_global(symbol, VectorType([3], I32), "Input", built_in=_IDS[name])
    return b.resize(b.member(b.load(b.address(variable)), axis.value, I32), b.scalar_type(argument.type))


def _pushed(b: Lowering, name: str, types: list[Type]) -> list[V]:
    """Scalars from push constants. Narrow ones take 32 bits, which every device can read."""
    if not types:
        return []
    members: list[Any] = [F32 if type is F16 else I32 if type.width < 32 else type for type in types]  # type: ignore[attr-defined]
    offsets, end = [], 0
    for size in [member.width // 8 for member in members]:
        offsets.append(end + -end % size)
        end = offsets[-1] + size
    base = b.address(b.add_global(name, spirv.StructType(members, offsets, decorations=_BLOCK), "PushConstant"))
    values = [b.load(b.access(base, [at], member, "PushConstant")) for at, member in enumerate(members)]
    pairs = zip(values, types, strict=True)
    return [b.emit("FConvert", value, type=F16) if type is F16 else b.resize(value, type) for value, type in pairs]


def _buffer(b: Lowering, name: str, binding: int, type: MemRefType, sizes: list[Index]) -> View:
    if storage_of(b, type) != "StorageBuffer":
        raise b.refuse(f"an argument must be in the default memory space, unlike '{type}'")
    element = b.scalar_type(type)
    stored: Any = stored_type(element)
    array: Type = spirv.RuntimeArrayType(stored, stored.width // 8)
    if type.has_static_shape and type.num_elements:
        array = spirv.ArrayType(stored, b.index_attribute(type.num_elements).value, stored.width // 8)
    block = spirv.StructType([array], [0], decorations=_BLOCK)
    variable = b.add_global(name, block, "StorageBuffer", descriptor_set=0, binding=binding)
    return View(b.address(variable), "StorageBuffer", element, 0, sizes, row_major(b, sizes))


def _arguments(b: Lowering, kernel: func.Func) -> tuple[list[Lowered], FunctionType]:
    values: dict[V, Lowered] = {}
    for argument, marks in zip(kernel.body.arguments, kernel.arg_attrs or (), strict=False):
        if (found := _id(b, argument, marks.entries)) is not None:
            values[argument] = [found]
    passed = [argument for argument in kernel.body.arguments if argument not in values]
    memrefs = [argument for argument in passed if isinstance(argument.type, MemRefType)]
    scalars = [argument for argument in passed if argument not in memrefs]
    for argument in scalars:
        if hasattr(argument.type, "element_type"):
            raise b.refuse(f"an argument must be a ranked memref or a scalar, unlike '{argument.type}'")
    size_types = [b.index_type] * sum(argument.type.num_dynamic_dims for argument in memrefs)
    pushed = iter(_pushed(b, f"{kernel.sym_name}_scalars", [b.scalar_type(each.type) for each in scalars] + size_types))
    values |= {argument: [next(pushed)] for argument in scalars}
    for binding, argument in enumerate(memrefs):
        sizes = [next(pushed) if size == DYNAMIC else size for size in argument.type.shape]
        values[argument] = _buffer(b, f"{kernel.sym_name}_buffer{binding}", binding, argument.type, sizes)
    return [values[argument] for argument in kernel.body.arguments], FunctionType([each.type for each in passed], ())


def lower_kernel(b: Lowering, kernel: func.Func, function: spirv.Func, sizes: list[int]) -> FunctionType:
    """Fill `function` and make it an entry point; gives the signature of a launch."""
    if kernel.body.is_empty or kernel.function_type.results:
        raise kernel.error("is a kernel, so it must have a body and return nothing")
    function.body.append(b.entry)
    arguments, signature = _arguments(b, kernel)
    inline_region(b, kernel.body, arguments, ())
    b.add(spirv.Return())
    inputs = [op.variable for op in function.walk(spirv.AddressOf) if op.result.type.storage_class == "Input"]
    b.block, name = function.parent_block or b.block, function.sym_name
    b.block.append(function)  # after its variables
    b.add(spirv.EntryPoint("GLCompute", name, [SymbolRefAttr(each) for each in inputs]))
    b.add(spirv.ExecutionMode(name, "LocalSize", sizes))
    floats = {type.width for op in function.walk() for type in op.result_types if isinstance(type, FloatType)}
    for width in () if b.is_fast else sorted(floats):
        b.add(spirv.ExecutionMode(name, "SignedZeroInfNanPreserve", [width]))
    return signature


def new_function(kernel: func.Func) -> spirv.Func:
    return spirv.Func(kernel.sym_name, FunctionType((), ()), NONE, location=kernel.location)
