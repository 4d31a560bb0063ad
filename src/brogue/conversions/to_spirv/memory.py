"""The memref dialect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any, Final

from brogue.conversions.to_spirv.control import nest
from brogue.conversions.to_spirv.indices import Index, index_attribute, pick, times
from brogue.conversions.to_spirv.lowering import Lanes, Lowered, VulkanLowering
from brogue.conversions.to_spirv.rules import RULES
from brogue.conversions.to_spirv.views import View, row_major
from brogue.dialects import memref, spirv
from brogue.dialects.gpu import AddressSpaceAttr
from brogue.dialects.memref.layouts import has_identity_layout
from brogue.dialects.spirv import make
from brogue.interfaces.index_lists import mix
from brogue.ir.attributes import ArrayAttr, IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.elements import ElementsAttr
from brogue.ir.term import Type
from brogue.ir.types import F32, I32, I64, INDEX, MemRefType, VectorType

# The numbers that MLIR gives to Vulkan's storage classes, and 1, which is a GPU's global memory.
_SPACES: Final = {0: "StorageBuffer", 1: "StorageBuffer", 3: "Workgroup", 5: "Function", 6: "Function"}
_GPU_SPACES: Final = {"global": "StorageBuffer", "workgroup": "Workgroup", "private": "Function"}
_ATOMICS: Final = {
    "addf": "EXTAtomicFAdd",
    "addi": "AtomicIAdd",
    "andi": "AtomicAnd",
    "assign": "AtomicExchange",
    "maxs": "AtomicSMax",
    "maxu": "AtomicUMax",
    "mins": "AtomicSMin",
    "minu": "AtomicUMin",
    "ori": "AtomicOr",
    "xori": "AtomicXor",
}


def storage_of(lowering: VulkanLowering, type: MemRefType) -> str:
    """The storage class of a new memref, whose layout and elements it checks too."""
    if not has_identity_layout(type):
        raise lowering.refuse(f"'{type}' is not row-major; take a subview of a memref that is")
    if isinstance(type.element_type, (VectorType, MemRefType)):
        raise lowering.refuse(f"the elements of '{type}' are not scalars")
    space = type.memory_space
    if isinstance(space, AddressSpaceAttr):
        return _GPU_SPACES[space.value]
    for number, name in _SPACES.items():
        if (space.value if isinstance(space, IntegerAttr) else space or 0) == number:
            return name
        if str(space) == f"#spirv.storage_class<{name}>":
            return name
    raise lowering.refuse(f"'{type}' is in an unknown memory space; workgroup memory is 3")


def add_global(
    lowering: VulkanLowering, name: str, type: Type, storage: str, **properties: Any
) -> spirv.GlobalVariable:
    with lowering.module.op:
        variable = spirv.GlobalVariable(spirv.PointerType(type, storage), name, **properties)
    lowering.module.insert(variable)  # which renames it if need be
    return variable


def allocate(lowering: VulkanLowering, type: MemRefType, name: str, initial: ElementsAttr | None = None) -> View:
    storage, element = storage_of(lowering, type), lowering.scalar_type(type)
    if not type.has_static_shape:
        raise lowering.refuse(f"a kernel allocates only static shapes, unlike '{type}'")
    array = spirv.ArrayType(element, max(type.num_elements, 1))
    if storage == "Workgroup":
        base = make.address(add_global(lowering, name, array, storage))
    elif initial is None or not type.num_elements:
        base, storage = make.variable(array), "Function"
    else:
        numbers: list[Any] = [initial.element(at) for at in range(type.num_elements)]
        if type.element_type is INDEX:
            numbers = [index_attribute(number.signed, lowering.index_type) for number in numbers]
        base, storage = make.variable(array, make.attribute(ArrayAttr(numbers), array)), "Function"
    return View(base, storage, element, 0, type.shape, row_major(type.shape), lowering.bounds(type.num_elements))


@RULES.lower("memref.alloc", "memref.alloca")
def _alloc(op: memref.Alloc, lowering: VulkanLowering) -> View:
    return allocate(lowering, op.memref.type, "shared")


@RULES.lower("memref.get_global")
def _get_global(op: memref.GetGlobal, lowering: VulkanLowering) -> View:
    symbol, type = lowering.symbols.lookup(op, op.name_), op.result.type
    assert isinstance(symbol, memref.Global)
    if symbol not in lowering.globals:
        initial = symbol.initial_value if isinstance(symbol.initial_value, ElementsAttr) else None
        if storage_of(lowering, type) == "Workgroup":
            if initial is not None:
                raise lowering.refuse("workgroup memory cannot have an initial value")
        elif not symbol.constant or initial is None:
            raise lowering.refuse(
                "a global must be a constant with a value, or workgroup memory; pass others as arguments"
            )
        lowering.globals[symbol] = allocate(lowering, type, symbol.sym_name, initial)
    return lowering.globals[symbol]


RULES.lower("memref.dealloc", "memref.prefetch")(lambda op, lowering: None)
# `--convert-scf-to-cf` frees the stack with these. Here each allocation is one variable, however often it runs.
RULES.lower("llvm.intr.stacksave")(lambda op, lowering: [])
RULES.lower("llvm.intr.stackrestore")(lambda op, lowering: None)


@RULES.lower("memref.cast", "memref.memory_space_cast", "memref.assume_alignment", "memref.distinct_objects")
def _same(op: Operation, lowering: VulkanLowering) -> tuple[View, ...]:
    return tuple(lowering.view(value) for value in op.operands)


@RULES.lower("memref.load")
def _load(op: memref.Load, lowering: VulkanLowering) -> Lanes:
    view = lowering.view(op.memref)
    return [view.load(view.position(lowering.indices(op.indices)))]


@RULES.lower("memref.store")
def _store(op: memref.Store, lowering: VulkanLowering) -> None:
    view = lowering.view(op.memref)
    view.store(view.position(lowering.indices(op.indices)), lowering.scalar(op.value))


@RULES.lower("memref.atomic_rmw")
def _atomic(op: memref.AtomicRMW, lowering: VulkanLowering) -> Lanes:
    view, value = lowering.view(op.memref), lowering.scalar(op.value)
    if op.kind not in _ATOMICS or value.type not in ((F32,) if op.kind == "addf" else (I32, I64)):
        raise lowering.refuse(f"Vulkan has no atomic '{op.kind}' of '{value.type}'")
    if view.storage == "Function":
        raise lowering.refuse("the memory belongs to one invocation")
    if value.type is I64:
        lowering.capabilities.add("Int64Atomics")
    pointer = view.pointer(view.position(lowering.indices(op.indices)))
    if pointer.type.pointee is not value.type:
        raise lowering.refuse("dynamic shared memory has atomics only for 'i32'")
    scope = "Workgroup" if view.storage == "Workgroup" else "Device"
    semantics = frozenset({"AcquireRelease", "WorkgroupMemory" if scope == "Workgroup" else "UniformMemory"})
    atomic = getattr(spirv, _ATOMICS[op.kind])
    return [atomic(pointer=pointer, value=value, memory_scope=scope, semantics=semantics).result]


@RULES.lower("memref.copy")
def _copy(op: memref.Copy, lowering: VulkanLowering) -> None:
    source, target = lowering.view(op.source), lowering.view(op.target)

    def move(indices: list[Value]) -> None:
        target.store(target.position(indices), source.load(source.position(indices)))

    nest(lowering, [(0, size, 1) for size in source.sizes], move)


def _scalars(lowering: VulkanLowering, indices: Sequence[Index]) -> list[Lanes]:
    return [[lowering.index_value(index)] for index in indices]


@RULES.lower("memref.dim")
def _dim(op: memref.Dim, lowering: VulkanLowering) -> Lanes:
    return [
        pick(lowering.index(op.index), [lowering.index_value(size) for size in lowering.view(op.source).sizes or [0]])
    ]


RULES.lower("memref.rank")(lambda op, lowering: lowering.index_value(len(lowering.view(op.memref).sizes)))


@RULES.lower("memref.extract_strided_metadata")
def _metadata(op: memref.ExtractStridedMetadata, lowering: VulkanLowering) -> tuple[Lowered, ...]:
    view = lowering.view(op.source)
    return (view.reshaped(0, (), ()), *_scalars(lowering, [view.offset, *view.sizes, *view.strides]))


@RULES.lower("memref.reinterpret_cast")
def _reinterpret(op: memref.ReinterpretCast, lowering: VulkanLowering) -> View:
    part = op.slice
    return lowering.view(op.source).reshaped(
        lowering.index(part.offsets[0]), lowering.indices(part.sizes), lowering.indices(part.strides)
    )


@RULES.lower("memref.subview")
def _subview(op: memref.SubView, lowering: VulkanLowering) -> View:
    view, part, dropped = lowering.view(op.source), op.slice, op.dropped_dims()
    kept = [at for at in range(len(view.sizes)) if at not in dropped]
    strides = [times(view.strides[at], lowering.index(part.strides[at])) for at in kept]
    return view.reshaped(
        view.position(lowering.indices(part.offsets)), [lowering.index(part.sizes[at]) for at in kept], strides
    )


@RULES.lower("memref.transpose")
def _transpose(op: memref.Transpose, lowering: VulkanLowering) -> View:
    view, order = lowering.view(op.in_), [each.value for each in op.permutation.results]
    return view.reshaped(view.offset, [view.sizes[at] for at in order], [view.strides[at] for at in order])


@RULES.lower("memref.expand_shape")
def _expand(op: memref.ExpandShape, lowering: VulkanLowering) -> View:
    view, sizes = lowering.view(op.src), lowering.indices(mix(op.static_output_shape, op.output_shape))
    groups = zip(op.reassociation, view.strides, strict=True)
    strides = [stride for group, last in groups for stride in row_major([sizes[at] for at in group], last)]
    return view.reshaped(view.offset, sizes, strides or [1] * len(sizes))


@RULES.lower("memref.collapse_shape")
def _collapse(op: memref.CollapseShape, lowering: VulkanLowering) -> View:
    view = lowering.view(op.src)

    def inner_stride(outer: Index, at: int) -> Index:
        """That of a dimension of size 1 means nothing."""
        size, stride = view.sizes[at], view.strides[at]
        if isinstance(size, int):
            return outer if size == 1 else stride
        return spirv.Select(spirv.IEqual(size, 1), lowering.index_value(outer), lowering.index_value(stride)).result

    sizes = [reduce(times, [view.sizes[at] for at in group]) for group in op.reassociation]
    strides = [reduce(inner_stride, group[1:], view.strides[group[0]]) for group in op.reassociation]
    return view.reshaped(view.offset, sizes, strides)
