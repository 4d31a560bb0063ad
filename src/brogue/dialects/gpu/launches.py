"""The ops that start a grid of threads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from brogue.declare import (
    AFFINE_SCOPE,
    AUTOMATIC_ALLOCATION_SCOPE,
    FLAT_SYMBOL_REF_ATTR,
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    SYMBOL_REF_ATTR,
    TERMINATOR,
    Argument,
    Op,
    Operand,
    OperandName,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    VariadicOperand,
    all_types_match,
    any_of,
    has_parent,
    operand,
    prop,
    region,
    result,
)
from brogue.dialects.gpu.asynchronous import ASYNC_TOKEN, DEPENDENCIES, AsyncOp
from brogue.dialects.gpu.attributions import WORKGROUP_COUNT, HasAttributions, parse_attributions
from brogue.dialects.gpu.checks import CONTAINER
from brogue.dialects.gpu.types import AsyncTokenType
from brogue.ir.attributes import UNIT, IntegerAttr, SymbolRefAttr
from brogue.ir.core import Operation, Region, Value, position_of
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import I32, I64, INDEX, IndexType, IntegerType

_SIZE = any_of(INDEX, I32, I64)
# For each level of the grid, where its three ids and its three sizes start among the arguments of a launch's body.
_LEVELS = {"clusters": (12, 15), "blocks": (0, 6), "threads": (3, 9)}


def _size_fields(grid: Sequence[ValueLike], block: Sequence[ValueLike]) -> dict[str, Any]:
    """The constructor's keywords for one to three sizes of each."""
    fields = {}
    for level, sizes in (("grid", grid), ("block", block)):
        if not 1 <= len(sizes) <= 3:
            raise TypeError(f"a {level} takes one to three sizes, not {len(sizes)}")
        for axis, size in zip("xyz", [*sizes, 1, 1], strict=False):
            fields[f"{level}_size_{axis}"] = as_value(size, INDEX)
    return fields


class LaunchLike(AsyncOp):
    """What the two ways to launch share. The operands after the dependencies are the sizes of the grid and a block."""

    @property
    def grid_size(self) -> Sequence[Value]:
        return self.operands[len(self.async_dependencies) :][:3]

    @property
    def block_size(self) -> Sequence[Value]:
        return self.operands[len(self.async_dependencies) :][3:6]

    @property
    def cluster_size(self) -> Sequence[Value]:
        """Empty, unless the blocks form clusters."""
        sizes = [getattr(self, f"cluster_size_{axis}") for axis in "xyz"]
        return [size for size in sizes if size is not None]


class Launch(
    LaunchLike,
    HasAttributions,
    name="gpu.launch",
    traits=(AFFINE_SCOPE, AUTOMATIC_ALLOCATION_SCOPE, RECURSIVE_MEMORY_EFFECTS),
):
    """Runs its body in each thread of a grid. The body's arguments are the block's ids, the thread's ids, the grid's
    sizes and the block's sizes; then the cluster's ids and sizes, if there are clusters; then the attributions."""

    grid_size_x: Operand[IndexType] = operand(INDEX, name="gridSizeX")
    grid_size_y: Operand[IndexType] = operand(INDEX, name="gridSizeY")
    grid_size_z: Operand[IndexType] = operand(INDEX, name="gridSizeZ")
    block_size_x: Operand[IndexType] = operand(INDEX, name="blockSizeX")
    block_size_y: Operand[IndexType] = operand(INDEX, name="blockSizeY")
    block_size_z: Operand[IndexType] = operand(INDEX, name="blockSizeZ")
    cluster_size_x: OptionalOperand[IndexType] = operand(INDEX, name="clusterSizeX", default=None)
    cluster_size_y: OptionalOperand[IndexType] = operand(INDEX, name="clusterSizeY", default=None)
    cluster_size_z: OptionalOperand[IndexType] = operand(INDEX, name="clusterSizeZ", default=None)
    dynamic_shared_memory_size: OptionalOperand[IntegerType] = operand(
        I32, name="dynamicSharedMemorySize", default=None
    )
    module: str | None = prop(FLAT_SYMBOL_REF_ATTR, default=None)
    function: str | None = prop(FLAT_SYMBOL_REF_ATTR, default=None)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)
    body: Region = region()

    @classmethod
    def build(
        cls,
        grid: Sequence[ValueLike],
        block: Sequence[ValueLike],
        workgroup: Sequence[Type] = (),
        private: Sequence[Type] = (),
        **keywords: Any,
    ) -> Self:
        """A launch whose body is an empty block. `workgroup` and `private` are the types of its attributions."""
        body = Region()
        body.add_block([*[INDEX] * 12, *workgroup, *private])
        keywords = {"result_types": [], "attributes": {WORKGROUP_COUNT: IntegerAttr(len(workgroup), I64)}} | keywords
        return cls(regions=[body], **_size_fields(grid, block), **keywords)

    @property
    def block_ids(self) -> Sequence[Value]:
        return self.body.arguments[:3]

    @property
    def thread_ids(self) -> Sequence[Value]:
        return self.body.arguments[3:6]

    @property
    def first_attribution(self) -> int:
        return 18 if self.cluster_size else 12

    def verify(self) -> None:
        if len(self.cluster_size) not in (0, 3):
            raise self.error("cluster size must be all present")

    def verify_regions(self) -> None:
        if len(self.body.arguments) < self.first_attribution + self.workgroup_count:
            raise self.error("unexpected number of region arguments")
        self.verify_attributions()
        for block in self.body:
            last = block.last_op
            if last is not None and not last.successors and not isinstance(last, Terminator):
                error = last.error("expected 'gpu.terminator' or a terminator with successors", named=False)
                raise error.note("in 'gpu.launch' body region", position_of(self))

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        token, after = cls.parse_async_dependencies(p)
        dependencies = p.resolve_all(after, AsyncTokenType())
        arguments: dict[int, Argument] = {}
        sizes: dict[str, list[list[Value]]] = {"clusters": [[], [], []]}
        for level in _LEVELS:
            if level != "clusters" or p.spelling == level:
                p.expect(level)
                sizes[level] = [[size] for size in _parse_level(p, level, arguments)]
        shared = [p.resolve(p.parse_operand(), I32)] if p.accept("dynamic_shared_memory_size") else []
        for name in ("module", "function"):
            if p.accept(name):
                p.expect("(")
                state.attributes[name] = p.parse_stripped(SymbolRefAttr)
                p.expect(")")
        workgroup, private = (parse_attributions(p, space, False) for space in ("workgroup", "private"))
        state.regions = [p.parse_region([*(arguments[at] for at in sorted(arguments)), *workgroup, *private])]
        state.attributes |= p.accept_attribute_dict()
        state.attributes[WORKGROUP_COUNT] = IntegerAttr(len(workgroup), I64)
        state.add_segments(dependencies, *sizes["blocks"], *sizes["threads"], *sizes["clusters"], shared)
        state.result_types = [] if token is None else [token]

    def print(self, p: OpPrinter) -> None:
        if self.async_token is not None or self.async_dependencies:
            p.write(" ")
            self.print_async_dependencies(p, self, next(iter(self.result_types), None), self.async_dependencies)
        arguments = self.body.arguments
        for level, sizes in zip(_LEVELS, (self.cluster_size, self.grid_size, self.block_size), strict=True):
            if sizes:
                ids, names = (arguments[start : start + 3] for start in _LEVELS[level])
                p.write(f" {level}(")
                p.operands(ids)
                p.write(") in ")
                p.assignments(names, sizes)
        if self.dynamic_shared_memory_size is not None:
            p.write(" dynamic_shared_memory_size ")
            p.operand(self.dynamic_shared_memory_size)
        for keyword, name in (("module", self.module), ("function", self.function)):
            if name is not None:
                p.write(f" {keyword}(")
                p.symbol_name(name)
                p.write(")")
        self.print_attributions(p)
        p.write(" ")
        p.region(self.body, entry_arguments=False)
        p.op_attributes(self, ("operandSegmentSizes", WORKGROUP_COUNT, "module", "function"))


def _parse_level(p: OpParser, level: str, arguments: dict[int, Argument]) -> list[Value]:
    """`(%x, %y, %z) in (%a = %i, %b = %j, %c = %k)`. Adds the body's arguments by position, and gives the sizes."""
    start = p.start
    ids = p.parse_arguments("(")
    p.expect("in")
    names, sizes = p.parse_assignments()
    if len(ids) != 3 or len(names) != 3:
        raise p.error(f"expected three ids and three sizes after '{level}'", start)
    for first, listed in zip(_LEVELS[level], (ids, names), strict=True):
        for at, argument in enumerate(listed, first):
            argument.type = INDEX
            arguments[at] = argument
    return p.resolve_all(sizes, INDEX)


class Terminator(Op, name="gpu.terminator", traits=(has_parent("gpu.launch"), PURE, TERMINATOR), syntax="attr-dict"):
    """Ends a thread of a launch."""


class LaunchFunc(
    LaunchLike,
    name="gpu.launch_func",
    traits=(all_types_match("gridSizeX", "gridSizeY", "gridSizeZ", "blockSizeX", "blockSizeY", "blockSizeZ"),),
    syntax=f"""{DEPENDENCIES} (`<` $asyncObject^ `:` type($asyncObject) `>`)? $kernel
        (`clusters` `in` ` ` `(` $clusterSizeX^ `,` $clusterSizeY `,` $clusterSizeZ `)`)?
        `blocks` `in` ` ` `(` $gridSizeX `,` $gridSizeY `,` $gridSizeZ `)`
        `threads` `in` ` ` `(` $blockSizeX `,` $blockSizeY `,` $blockSizeZ `)`
        custom<SizeType>(type($gridSizeX), ref($clusterSizeX), type($clusterSizeX), type($clusterSizeY),
            type($clusterSizeZ))
        (`dynamic_shared_memory_size` $dynamicSharedMemorySize^)?
        custom<Arguments>($kernelOperands, type($kernelOperands)) attr-dict""",
):
    """Runs a kernel in each thread of a grid."""

    kernel: SymbolRefAttr = prop(SYMBOL_REF_ATTR)
    grid_size_x: Operand[Type] = operand(_SIZE, name="gridSizeX")
    grid_size_y: Operand[Type] = operand(_SIZE, name="gridSizeY")
    grid_size_z: Operand[Type] = operand(_SIZE, name="gridSizeZ")
    block_size_x: Operand[Type] = operand(_SIZE, name="blockSizeX")
    block_size_y: Operand[Type] = operand(_SIZE, name="blockSizeY")
    block_size_z: Operand[Type] = operand(_SIZE, name="blockSizeZ")
    cluster_size_x: OptionalOperand[Type] = operand(_SIZE, name="clusterSizeX", default=None)
    cluster_size_y: OptionalOperand[Type] = operand(_SIZE, name="clusterSizeY", default=None)
    cluster_size_z: OptionalOperand[Type] = operand(_SIZE, name="clusterSizeZ", default=None)
    dynamic_shared_memory_size: OptionalOperand[IntegerType] = operand(
        I32, name="dynamicSharedMemorySize", default=None
    )
    kernel_operands: VariadicOperand[Type] = operand(name="kernelOperands", default=())
    async_object: OptionalOperand[Type] = operand(name="asyncObject", default=None)
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)

    @classmethod
    def build(
        cls,
        kernel: SymbolRefAttr,
        grid: Sequence[ValueLike],
        block: Sequence[ValueLike],
        arguments: Sequence[Value] = (),
        **keywords: Any,
    ) -> Self:
        keywords.setdefault("result_types", [])
        return cls(kernel, kernel_operands=arguments, **_size_fields(grid, block), **keywords)

    def verify(self) -> None:
        module = self.parent_op
        while module is not None and module.name != "builtin.module":
            module = module.parent_op
        if module is None:
            raise self.error("expected to belong to a module")
        if module.get_attribute(CONTAINER) is not UNIT:
            raise self.error(f"expected the closest surrounding module to have the '{CONTAINER}' attribute")
        if len(self.cluster_size) == 3 and len({size.type for size in self.cluster_size}) > 1:
            raise self.error("expects types of the cluster dimensions must be the same")

    @staticmethod
    def parse_size_type(p: OpParser, cluster: OperandName | None) -> tuple[Type | None, ...]:
        type = p.parse_type() if p.accept(":") else INDEX
        return type, *[None if cluster is None else type] * 3

    @staticmethod
    def print_size_type(p: OpPrinter, op: Operation, type: Type, *cluster: object) -> None:
        if type is not INDEX:
            p.write(": ")
            p.type(type)

    @staticmethod
    def parse_arguments(p: OpParser) -> tuple[list[OperandName], list[Type]]:
        pairs = []
        if p.accept("args"):
            pairs = p.parse_list(lambda: (p.parse_operand(), p.parse_colon_type()), "(", " in argument list")
        return [name for name, _ in pairs], [type for _, type in pairs]

    @staticmethod
    def print_arguments(p: OpPrinter, op: Operation, values: Sequence[Value], types: Sequence[Type]) -> None:
        for at, value in enumerate(values):
            p.write(", " if at else "args(")
            p.operand(value)
            p.write(" : ")
            p.type(value.type)
        p.write(")" if values else "")
