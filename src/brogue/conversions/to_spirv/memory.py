"""The memref dialect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any, Final

from brogue.conversions.to_spirv.builder import Index, V
from brogue.conversions.to_spirv.control import nest
from brogue.conversions.to_spirv.lowering import Lanes, Lowered, Lowering, lowers
from brogue.conversions.to_spirv.views import View, row_major
from brogue.dialects import memref, spirv
from brogue.dialects.memref.layouts import has_identity_layout
from brogue.interfaces.index_lists import mix
from brogue.ir.attributes import ArrayAttr, IntegerAttr
from brogue.ir.core import Operation
from brogue.ir.elements import ElementsAttr
from brogue.ir.types import F32, I32, I64, INDEX, MemRefType, VectorType

# The numbers that MLIR gives to Vulkan's storage classes.
_SPACES: Final = {0: "StorageBuffer", 3: "Workgroup", 5: "Function", 6: "Function"}
_ATOMICS: Final = {
    "addf": "EXT.AtomicFAdd",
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


def storage_of(b: Lowering, type: MemRefType) -> str:
    """The storage class of a new memref, whose layout and elements it checks too."""
    if not has_identity_layout(type):
        raise b.refuse(f"'{type}' is not row-major; take a subview of a memref that is")
    if isinstance(type.element_type, (VectorType, MemRefType)):
        raise b.refuse(f"the elements of '{type}' are not scalars")
    space = type.memory_space
    for number, name in _SPACES.items():
        if (space.value if isinstance(space, IntegerAttr) else space or 0) == number:
            return name
        if str(space) == f"#spirv.storage_class<{name}>":
            return name
    raise b.refuse(f"'{type}' is in an unknown memory space; workgroup memory is 3")


def _allocate(b: Lowering, type: MemRefType, name: str, initial: ElementsAttr | None = None) -> View:
    storage, element = storage_of(b, type), b.scalar_type(type)
    if not type.has_static_shape:
        raise b.refuse(f"a kernel allocates only static shapes, unlike '{type}'")
    array = spirv.ArrayType(element, max(type.num_elements, 1))
    if storage == "Workgroup":
        base = b.address(b.add_global(name, array, storage))
    elif initial is None or not type.num_elements:
        base, storage = b.variable(array), "Function"
    else:
        numbers: list[Any] = [initial.element(at) for at in range(type.num_elements)]
        if type.element_type is INDEX:
            numbers = [b.index_attribute(number.signed) for number in numbers]
        base, storage = b.variable(array, b.constant_of(ArrayAttr(numbers), array)), "Function"
    return View(base, storage, element, 0, type.shape, row_major(b, type.shape))


@lowers("memref.alloc", "memref.alloca")
def _alloc(op: memref.Alloc, b: Lowering) -> list[View]:
    return [_allocate(b, op.memref.type, "shared")]


@lowers("memref.get_global")
def _get_global(op: memref.GetGlobal, b: Lowering) -> list[View]:
    symbol, type = b.symbols.lookup(op, op.name_), op.result.type
    assert isinstance(symbol, memref.Global)
    if symbol not in b.globals:
        initial = symbol.initial_value if isinstance(symbol.initial_value, ElementsAttr) else None
        if storage_of(b, type) == "Workgroup":
            if initial is not None:
                raise b.refuse("workgroup memory cannot have an initial value")
        elif not symbol.constant or initial is None:
            raise b.refuse("a global must be a constant with a value, or workgroup memory; pass others as arguments")
        b.globals[symbol] = _allocate(b, type, symbol.sym_name, initial)
    return [b.globals[symbol]]


lowers("memref.dealloc", "memref.prefetch")(lambda op, b: None)
# `--convert-scf-to-cf` frees the stack with these. Here each allocation is one variable, however often it runs.
lowers("llvm.intr.stacksave")(lambda op, b: [[]])
lowers("llvm.intr.stackrestore")(lambda op, b: None)


@lowers("memref.cast", "memref.assume_alignment", "memref.distinct_objects")
def _same(op: Operation, b: Lowering) -> list[View]:
    return [b.view(value) for value in op.operands]


@lowers("memref.load")
def _load(op: memref.Load, b: Lowering) -> list[Lanes]:
    view = b.view(op.memref)
    return [[view.load(b, view.position(b, b.indices(op.indices)))]]


@lowers("memref.store")
def _store(op: memref.Store, b: Lowering) -> None:
    view = b.view(op.memref)
    view.store(b, view.position(b, b.indices(op.indices)), b.scalar(op.value))


@lowers("memref.atomic_rmw")
def _atomic(op: memref.AtomicRMW, b: Lowering) -> list[Lanes]:
    view, value = b.view(op.memref), b.scalar(op.value)
    if op.kind not in _ATOMICS or value.type not in ((F32,) if op.kind == "addf" else (I32, I64)):
        raise b.refuse(f"Vulkan has no atomic '{op.kind}' of '{value.type}'")
    if view.storage == "Function":
        raise b.refuse("the memory belongs to one invocation")
    if value.type is I64:
        b.capabilities.add("Int64Atomics")
    pointer = view.pointer(b, view.position(b, b.indices(op.indices)))
    scope = "Workgroup" if view.storage == "Workgroup" else "Device"
    semantics = frozenset({"AcquireRelease", "WorkgroupMemory" if scope == "Workgroup" else "UniformMemory"})
    return [[b.make(_ATOMICS[op.kind], [pointer, value], value.type, memory_scope=scope, semantics=semantics).result]]


@lowers("memref.copy")
def _copy(op: memref.Copy, b: Lowering) -> None:
    source, target = b.view(op.source), b.view(op.target)

    def move(indices: list[V]) -> None:
        target.store(b, target.position(b, indices), source.load(b, source.position(b, indices)))

    nest(b, [(0, size, 1) for size in source.sizes], move)


def _scalars(b: Lowering, indices: Sequence[Index]) -> list[Lanes]:
    return [[b.index_value(index)] for index in indices]


@lowers("memref.dim")
def _dim(op: memref.Dim, b: Lowering) -> list[Lanes]:
    return [[b.pick(b.index(op.index), [b.index_value(size) for size in b.view(op.source).sizes or [0]])]]


lowers("memref.rank")(lambda op, b: _scalars(b, [len(b.view(op.memref).sizes)]))


@lowers("memref.extract_strided_metadata")
def _metadata(op: memref.ExtractStridedMetadata, b: Lowering) -> list[Lowered]:
    view = b.view(op.source)
    return [view.reshaped(0, (), ()), *_scalars(b, [view.offset, *view.sizes, *view.strides])]


@lowers("memref.reinterpret_cast")
def _reinterpret(op: memref.ReinterpretCast, b: Lowering) -> list[View]:
    part = op.slice
    return [b.view(op.source).reshaped(b.index(part.offsets[0]), b.indices(part.sizes), b.indices(part.strides))]


@lowers("memref.subview")
def _subview(op: memref.SubView, b: Lowering) -> list[View]:
    view, part, dropped = b.view(op.source), op.slice, op.dropped_dims()
    kept = [at for at in range(len(view.sizes)) if at not in dropped]
    strides = [b.times(view.strides[at], b.index(part.strides[at])) for at in kept]
    return [view.reshaped(view.position(b, b.indices(part.offsets)), [b.index(part.sizes[at]) for at in kept], strides)]


@lowers("memref.transpose")
def _transpose(op: memref.Transpose, b: Lowering) -> list[View]:
    view, order = b.view(op.in_), [each.value for each in op.permutation.results]
    return [view.reshaped(view.offset, [view.sizes[at] for at in order], [view.strides[at] for at in order])]


@lowers("memref.expand_shape")
def _expand(op: memref.ExpandShape, b: Lowering) -> list[View]:
    view, sizes = b.view(op.src), b.indices(mix(op.static_output_shape, op.output_shape))
    groups = zip(op.reassociation, view.strides, strict=True)
    strides = [stride for group, last in groups for stride in row_major(b, [sizes[at] for at in group], last)]
    return [view.reshaped(view.offset, sizes, strides or [1] * len(sizes))]


@lowers("memref.collapse_shape")
def _collapse(op: memref.CollapseShape, b: Lowering) -> list[View]:
    view = b.view(op.src)

    def inner_stride(outer: Index, at: int) -> Index:
        """That of a dimension of size 1 means nothing."""
        size, stride = view.sizes[at], view.strides[at]
        if isinstance(size, int):
            return outer if size == 1 else stride
        return b.select(b.test("IEqual", size, 1), b.index_value(outer), b.index_value(stride))

    sizes = [reduce(b.times, [view.sizes[at] for at in group]) for group in op.reassociation]
    strides = [reduce(inner_stride, group[1:], view.strides[group[0]]) for group in op.reassociation]
    return [view.reshaped(view.offset, sizes, strides)]
