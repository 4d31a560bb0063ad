"""Launches become calls of the runtime."""

from __future__ import annotations

from itertools import product

from brogue.analysis.symbols import SymbolTable, SymbolTables, symbol_name, symbol_references
from brogue.conversions.gpu_to_vulkan import host, protocol
from brogue.conversions.gpu_to_vulkan.kernels import HostedLowering
from brogue.conversions.to_core import lower_dialects, lower_with
from brogue.conversions.to_spirv.gpu_kernels import stated_size
from brogue.conversions.to_spirv.kernels import SIGNATURES, lower_kernels
from brogue.dialects import arith, func, gpu, memref, spirv, vector
from brogue.dialects.gpu.checks import CONTAINER, verify_kernel
from brogue.dialects.gpu.outlining import captured_values, known_sizes, outline_kernels, sink_into
from brogue.interfaces.index_lists import constant_index
from brogue.ir.attributes import UNIT, SymbolRefAttr
from brogue.ir.builder import building_at_start, building_before, located
from brogue.ir.core import Block, Operation, Value, inner_ops
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.operands import as_value
from brogue.ir.term import Term
from brogue.ir.traits import CONSTANT_LIKE, ISOLATED_FROM_ABOVE
from brogue.ir.types import (
    I8,
    I64,
    INDEX,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    RankedTensorType,
    VectorType,
)


def lower_launches(module: Operation) -> None:
    lower_dialects(module)
    lower_with(module, host.RULES, gpu.AsyncTokenType)
    symbols = SymbolTables()
    for launch in list(module.walk(gpu.Launch)):
        _draw_boundary(launch, symbols)
    outline_kernels(module)
    caller = _Caller(module)
    for call in list(module.walk(gpu.LaunchFunc)):
        caller.lower(call)
    for op in _device_code(module):
        op.erase()
    module.set_attribute(CONTAINER, None)


def _device_code(module: Operation) -> list[Operation]:
    """The modules of kernels, and the originals of those of their symbols that make no sense on the host."""
    table = SymbolTable(module)
    found: list[Operation] = [op for op in inner_ops(module) if isinstance(op, gpu.Module | gpu.Binary)]
    copied = [table.lookup(symbol_name(op) or "") for container in found for op in inner_ops(container)]
    symbols = [op for op in dict.fromkeys(copied) if isinstance(op, func.Func | memref.Global)]
    names: set[Term] = set()

    def needs_device(op: Operation) -> bool:
        is_shared = isinstance(op, memref.Global) and _is_shared(op.type)
        return is_shared or op.spec.dialect_name == "gpu" or not names.isdisjoint(symbol_references(op))

    while more := [op for op in symbols if op not in found and any(map(needs_device, op.walk()))]:
        found += more
        names.update(SymbolRefAttr(op.sym_name) for op in more)
    return found


def _draw_boundary(launch: gpu.Launch, symbols: SymbolTables) -> None:
    """A global is the host's, and is passed. Constants go inside, and so does taking a memref apart, since its base
    alone does not tell the runtime how much to copy."""
    for op in list(launch.walk(memref.GetGlobal)):
        symbol = symbols.lookup(op, op.name_)
        if isinstance(symbol, memref.Global) and not _is_shared(symbol.type):
            op.move_before(launch)
    sources = dict.fromkeys(value.op for value in captured_values(launch.body) if value.op is not None)
    sink_into(launch, [op for op in sources if op.has_trait(CONSTANT_LIKE) or _gives_base(op, launch)])


def _is_shared(type: MemRefType) -> bool:
    space = type.memory_space
    return space is gpu.AddressSpaceAttr("workgroup") or getattr(space, "value", None) == 3


def _gives_base(op: Operation, launch: gpu.Launch) -> bool:
    return isinstance(op, memref.ExtractStridedMetadata) and any(map(launch.is_ancestor_of, op.results[0].users))


class _Caller:
    def __init__(self, module: Operation) -> None:
        self.module = module
        self.symbols = SymbolTables()
        self.table = self.symbols.of(module)
        self.compiled: dict[object, protocol.Kernel] = {}

    def lower(self, launch: gpu.LaunchFunc) -> None:
        kernel = self._compile(launch)._replace(place=protocol.place_of(launch))
        data = kernel.encode()
        with building_at_start(self.module.regions[0].entry), located(launch.location):
            if self.table.lookup(protocol.LAUNCH) is None:
                self.table.insert(func.Func(protocol.LAUNCH, FunctionType([INDEX, INDEX], ()), "private"))
            held = memref.Global(
                sym_name=f"__brogue_kernel_{len(self.module.regions[0].entry)}",
                sym_visibility="private",
                type=MemRefType([len(data)], I8),
                initial_value=DenseElementsAttr(RankedTensorType([len(data)], I8), data),
                constant=True,
            )
            self.table.insert(held)
        with building_at_start(_frame_of(launch)), located(launch.location):
            words = memref.Alloca.build([kernel.word_count], I64)
        with building_before(launch), located(launch.location):
            for at, value in enumerate(_words(launch, kernel)):
                memref.Store(_as_word(value), words, [at])
            addresses = [memref.ExtractAlignedPointerAsIndex(each) for each in (memref.GetGlobal.build(held), words)]
            func.Call(protocol.LAUNCH, addresses, result_types=())
        launch.erase()

    def _compile(self, launch: gpu.LaunchFunc) -> protocol.Kernel:
        verify_kernel(launch, self.module, self.symbols)  # as in MLIR, the verifier skips a launch that is nested
        kernel = self.symbols.lookup_in(self.module, launch.kernel)
        if not isinstance(kernel, gpu.Func):
            raise launch.error("cannot run on Vulkan, since its kernel is not a 'gpu.func'")
        size = stated_size(kernel) or known_sizes(launch.block_size)
        shared = 0 if launch.dynamic_shared_memory_size is None else constant_index(launch.dynamic_shared_memory_size)
        key = kernel, tuple(size or ()), shared
        if key not in self.compiled:
            self.compiled[key] = _compile(kernel, list(size) if size and min(size) > 0 else None, shared)
        return self.compiled[key]


def _compile(kernel: gpu.Func, size: list[int] | None, shared_bytes: int | None) -> protocol.Kernel:
    lowerings: list[HostedLowering] = []

    def new_lowering(module: SymbolTable, function: spirv.Func) -> HostedLowering:
        lowerings.append(HostedLowering(module, function, shared_bytes and max(shared_bytes, 0)))
        return lowerings[-1]

    shader = lower_kernels(kernel, {kernel: size}, new_lowering)
    shader.set_attribute(SIGNATURES, None)
    [lowering] = lowerings
    faults = [(f"'{op.name}' op {fault}", protocol.place_of(op)) for op, fault in lowering.faults]
    return protocol.Kernel(
        kernel.sym_name, None, str(shader), lowering.word_count, size, lowering.memrefs(), faults, lowering.prints
    )


def _frame_of(op: Operation) -> Block:
    """The first block of the function around an op."""
    while op.parent_op is not None and not op.parent_op.has_trait(ISOLATED_FROM_ABOVE):
        op = op.parent_op
    assert op.parent_region is not None
    return op.parent_region.entry


def _words(launch: gpu.LaunchFunc, kernel: protocol.Kernel) -> list[Value]:
    zero = as_value(0, I64)
    words = [*launch.grid_size, *launch.block_size, zero, zero, zero, launch.dynamic_shared_memory_size or zero]
    memrefs = iter(kernel.memrefs)
    for value in launch.kernel_operands:
        if isinstance(value.type, MemRefType):
            marks = {} if next(memrefs).is_written else {protocol.READ_ONLY: UNIT}
            address = memref.ExtractAlignedPointerAsIndex(value, attributes=marks).result
            words += [address, zero, zero, *memref.ExtractStridedMetadata(value).results[1:]]
        elif isinstance(value.type, VectorType):
            words += [vector.Extract.build(value, place).result for place in product(*map(range, value.type.shape))]
        else:
            words.append(value)
    return words


def _as_word(value: Value) -> Value:
    if value.type is INDEX:
        return arith.IndexCast.build(value, I64).result
    if isinstance(value.type, FloatType):
        value = arith.Bitcast.build(value, IntegerType(value.type.width)).result
    return value if value.type is I64 else arith.ExtSI.build(value, I64).result
