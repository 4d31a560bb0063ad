"""A kernel for the runtime: its arguments are the words of `protocol`, and it reports its faults.

Every access is tested against the memory that it may reach. A thread cannot stop, since others may wait for it at a
barrier. So it notes the fault, goes on with a harmless access in its place, and reports at its end.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, Final

from brogue.analysis.symbols import SymbolTable
from brogue.conversions.gpu_to_vulkan import formats, protocol
from brogue.conversions.to_spirv.gpu_kernels import lower_body
from brogue.conversions.to_spirv.indices import Index, plus
from brogue.conversions.to_spirv.kernels import add_buffer, built_in
from brogue.conversions.to_spirv.lowering import Lowered, VulkanLowering
from brogue.conversions.to_spirv.memory import allocate
from brogue.conversions.to_spirv.rules import RULES as SHADER_RULES
from brogue.conversions.to_spirv.views import Scalar, View, access, is_written, row_major, stored_type
from brogue.dialects import cf, gpu, memref, spirv
from brogue.dialects.gpu.attributes import AXES
from brogue.dialects.memref.layouts import has_identity_layout
from brogue.dialects.spirv import make, structured
from brogue.interfaces.index_lists import mix
from brogue.ir.attributes import UNIT
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, F32, F64, I1, I32, I64, BaseMemRefType, FloatType, IntegerType, MemRefType
from brogue.rewrite import RuleSet

_RULES: Final = RuleSet()
_SOME_SHARED_BYTES: Final = 16_384  # where a launch does not give a constant; every device has that many
_OUT_OF_BOUNDS: Final = "is out of bounds"


class HostedLowering(VulkanLowering):
    """`index` has 64 bits, as on the host."""

    def __init__(self, module: SymbolTable, function: spirv.Func, shared_bytes: int | None) -> None:
        super().__init__(_RULES + SHADER_RULES, module, function, I64, False)
        self.shared_bytes = _SOME_SHARED_BYTES if shared_bytes is None else shared_bytes
        self.word_count = protocol.HEADER
        self.faults: dict[tuple[Operation, str], int] = {}
        self.prints: list[tuple[str, list[int]]] = []
        self._memrefs: list[tuple[int, View]] = []  # each with its first word
        self._words = add_buffer(self, "words", protocol.WORDS, I64)
        self._report = add_buffer(self, "report", protocol.REPORT, I32)

    @cached_property
    def _fault(self) -> Value:
        """The variable that holds the least number among this thread's faults."""
        return make.variable(I32, make.constant(protocol.NO_FAULT, I32))

    def word(self, at: int) -> Value:
        return spirv.Load(access(make.address(self._words), 0, at)).result

    def report(self, at: Index) -> Value:
        """A pointer into the report."""
        return access(make.address(self._report), 0, at)

    def report_length(self) -> Value:
        return make.instruction("ArrayLength", I32, make.address(self._report), 0).result

    def block_dim(self, axis: int) -> Index:
        return self.word(protocol.BLOCK + axis) if self.block_size is None else self.block_size[axis]

    def check(self, holds: Callable[[], Value], fault: str) -> None:
        number = self.faults.setdefault((self.op, fault), len(self.faults))
        found = spirv.Select(holds(), make.constant(protocol.NO_FAULT, I32), number)
        spirv.Store(self._fault, spirv.GLUMin(spirv.Load(self._fault), found))

    def report_fault(self) -> None:
        fault = spirv.Load(self._fault).result
        is_fine = spirv.IEqual(fault, make.constant(protocol.NO_FAULT, I32))
        structured.choose(spirv.LogicalNot(is_fine).result, lambda: self.update("UMin", protocol.FAULT, fault))

    def update(self, name: str, at: int, value: Value) -> Value:
        """Change a word of the report atomically, and give what it was."""
        atomic = getattr(spirv, f"Atomic{name}")
        op: Operation = atomic(pointer=self.report(at), value=value, memory_scope="Device", semantics=frozenset())
        return op.result

    def bounds(self, count: int) -> Callable[[Index], Index]:
        return partial(self.locate, 0, count, 0)

    def locate(self, lowest: Index, count: Index, start: Index, position: Index) -> Index:
        """The `count` positions from `lowest` on are valid, and lie in the array from `start` on."""
        within = position if lowest == 0 else position - lowest
        if isinstance(within, int) and isinstance(count, int) and 0 <= within < count:
            return plus(start, within)
        is_inside = spirv.ULessThan(self.index_value(within), self.index_value(count)).result
        self.check(lambda: is_inside, _OUT_OF_BOUNDS)
        return spirv.Select(is_inside, make.resize(self.index_value(plus(start, within)), I32), 0).result

    def argument(self, type: Type) -> Lowered:
        """The next argument of the kernel."""
        if isinstance(type, BaseMemRefType):
            return self._memref(type)
        first, element = self.word_count, self.scalar_type(type)
        self.word_count += self.lane_count(type)
        words = [self.word(at) for at in range(first, self.word_count)]
        return [make.bitcast(make.resize(word, IntegerType(element.width)), element) for word in words]

    def _memref(self, type: BaseMemRefType) -> View:
        layout = type.strides_and_offset() if isinstance(type, MemRefType) else None
        if not isinstance(type, MemRefType) or layout is None:
            raise self.refuse(f"a memref argument must be ranked and strided, unlike '{type}'")
        element, first = self.scalar_type(type), self.word_count
        self.word_count += protocol.SIZES + 2 * type.rank
        stated = enumerate([layout[1], *type.shape, *layout[0]], first + protocol.OFFSET)
        offset, *rest = [self.word(at) if number == DYNAMIC else number for at, number in stated]
        lowest = 0 if has_identity_layout(type) else self.word(first + protocol.LOWEST)
        locate = partial(self.locate, lowest, self.word(first + protocol.COUNT), self.word(first + protocol.START))
        binding = protocol.FIRST_MEMREF + len(self._memrefs)
        variable = add_buffer(self, f"memref{len(self._memrefs)}", binding, stored_type(element))
        variable.set_attribute("aliased", UNIT)
        view = View(
            make.address(variable), "StorageBuffer", element, offset, rest[: type.rank], rest[type.rank :], locate
        )
        self._memrefs.append((first, view))
        return view

    def memrefs(self) -> list[protocol.Memref]:
        return [
            protocol.Memref(word, len(view.sizes), _dtype(stored_type(view.element)), is_written(view.base))
            for word, view in self._memrefs
        ]


def _dtype(type: Scalar) -> str:
    return f"{'float' if isinstance(type, FloatType) else 'int'}{type.width}"


@_RULES.lower(gpu.Func)
def _kernel(op: gpu.Func, lowering: HostedLowering) -> None:
    lower_body(lowering, op, [lowering.argument(type) for type in op.input_types])
    lowering.report_fault()
    spirv.Return()


@_RULES.lower(gpu.BlockId, gpu.GridDim, gpu.GlobalId)
def _in_grid(op: Any, lowering: HostedLowering) -> Value:
    axis = AXES.index(op.dimension)
    if not op.result.is_used:
        return lowering.index_value(0)
    if isinstance(op, gpu.GridDim):
        return lowering.word(protocol.GRID + axis)
    block = make.resize(built_in(lowering, "WorkgroupId", axis), I64) + lowering.word(protocol.FIRST_BLOCK + axis)
    if isinstance(op, gpu.BlockId):
        return block
    return block * lowering.block_dim(axis) + make.resize(built_in(lowering, "LocalInvocationId", axis), I64)


@_RULES.lower(cf.Assert)
def _assert(op: cf.Assert, lowering: HostedLowering) -> None:
    lowering.check(lambda: lowering.scalar(op.operands[0]), f"failed: {op.msg}")


@_RULES.lower(gpu.Printf)
def _print(op: gpu.Printf, lowering: HostedLowering) -> None:
    values = [lowering.scalar(each) for each in op.args]
    widths = [0 if isinstance(value.type, FloatType) else max(value.type.width, 32) for value in values]
    if fault := formats.fault_of(op.format, widths):
        raise lowering.refuse(fault)
    words = [make.constant(len(lowering.prints), I32)]
    lowering.prints.append((op.format, widths))
    for value in values:
        if isinstance(value.type, FloatType) and value.type is not F64:
            value = spirv.FConvert(value, result_types=[F64]).result
        bits = make.bitcast(value, I64) if value.type is F64 else make.resize(value, I64, value.type is not I1)
        words += [make.resize(bits, I32), make.resize(bits >> 32, I32)]
    first = lowering.update("IAdd", protocol.PRINTED, make.constant(len(words), I32)) + protocol.FIRST_PRINTED
    fits = spirv.ULessThanEqual(make.resize(first, I64) + len(words), make.resize(lowering.report_length(), I64)).result
    lowering.check(lambda: fits, "printed more than the runtime has room for")
    structured.choose(fits, lambda: [spirv.Store(lowering.report(first + at), word) for at, word in enumerate(words)])


@_RULES.lower(gpu.DynamicSharedMemory)
def _dynamic_shared_memory(op: gpu.DynamicSharedMemory, lowering: HostedLowering) -> View:
    """Workgroup memory has one type in Vulkan, so the bytes are held as words, and only views can use them."""
    if not all(isinstance(user, memref.View | memref.Dim) for user in op.result.users):
        raise lowering.refuse("only 'memref.view' and 'memref.dim' can use it")
    size, count = lowering.word(protocol.SHARED_BYTES), lowering.shared_bytes // 4
    lowering.check(
        lambda: spirv.ULessThanEqual(size, lowering.shared_bytes).result,
        f"has more than {lowering.shared_bytes} bytes, which needs a constant 'dynamic_shared_memory_size'",
    )
    if lowering.function not in lowering.globals:
        type = MemRefType([count], I32, memory_space=gpu.AddressSpaceAttr("workgroup"))
        lowering.globals[lowering.function] = allocate(lowering, type, "dynamic")
    return lowering.globals[lowering.function].reshaped(0, [size], [1])


@_RULES.lower(memref.View)
def _view(op: memref.View, lowering: HostedLowering) -> View:
    type = op.result.type
    if not isinstance(op.source.op, gpu.DynamicSharedMemory) or type.element_type not in (I32, F32):
        raise lowering.refuse("a kernel can view only dynamic shared memory, and only as 'i32' or 'f32'")
    whole, shift = lowering.view(op.source), lowering.scalar(op.byte_shift)
    lowering.check(lambda: spirv.IEqual(shift & 3, 0).result, "is not aligned")
    end = spirv.GLUMin(lowering.index_value(whole.sizes[0]), lowering.shared_bytes).result
    start = spirv.GLUMin(shift, end).result
    sizes: Sequence[Index] = lowering.indices(mix(type.shape, op.sizes))
    locate = partial(lowering.locate, 0, (end - start) >> 2, start >> 2)
    return View(whole.base, "Workgroup", lowering.scalar_type(type), 0, sizes, row_major(sizes), locate)
