"""Ops through which devices communicate with each other and with the host."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    ARRAY_ATTR,
    BOOL_ATTR,
    I64_ARRAY_ATTR,
    ISOLATED_FROM_ABOVE,
    PURE,
    READ,
    STRING_ATTR,
    UNIT_ATTR,
    WRITE,
    Op,
    Operand,
    any_of,
    implicit_terminator,
    memory_effects,
    operand,
    prop,
    region,
    result,
)
from brogue.dialects.stablehlo.agreement import (
    shapes_agree,
    with_element,
)
from brogue.dialects.stablehlo.attributes import (
    ChannelHandle,
    ReplicaGroupMeshAxes,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    InferringFromRegions,
    Tensor,
    TensorResult,
    Tensors,
    accumulated_elements,
    check_dimensions,
    check_length,
    check_region,
    check_results,
    check_same_element,
    require,
    returned_types,
    scalars,
)
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    BODY,
    COUNT,
    DIMENSION,
    TABLE,
    TENSOR,
    TOKEN,
    static,
    table,
)
from brogue.dialects.stablehlo.types import FutureType, TokenType
from brogue.ir.core import Region, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import DYNAMIC, IntegerType, RankedTensorType
from brogue.support.hints import Any

_GROUPS = any_of(TABLE, ReplicaGroupMeshAxes).replace(from_python=table)
_MOST_DEVICES = 1 << 24  # a splat can claim any size in a few bytes
_ASYNCHRONOUS = (
    "all_gather all_reduce all_to_all collective_broadcast collective_permute reduce_scatter"
    " slice dynamic_slice dynamic_update_slice"
).split()


class _Collective(Op):
    replica_groups: Attribute = prop(_GROUPS, kw_only=True)
    channel_handle: ChannelHandle | None = prop(ChannelHandle, default=None, kw_only=True)

    def _check_groups(self, uses_global_ids: bool = False, size: int | None = None) -> None:
        """Each device is in one group. Shorter groups are filled up with -1."""
        if uses_global_ids:
            require(
                self, self.channel_handle and self.channel_handle.handle > 0, "needs a channel for global device ids"
            )
        groups = self.replica_groups
        if not isinstance(groups, DenseElementsAttr):
            return
        require(self, groups.shaped_type.rank == 2, "expects replica_groups to be a matrix")
        require(self, groups.num_elements or not uses_global_ids, "needs replica_groups for global device ids")
        require(self, groups.num_elements <= _MOST_DEVICES, "has too many devices in replica_groups")
        ids = sorted(each for each in groups.values() if each != -1 or not isinstance(self, AllReduce))
        require(self, len(set(ids)) == len(ids) and min(ids, default=0) >= 0, "expects distinct ids in replica_groups")
        is_whole = ids == list(range(len(ids))) or isinstance(self, CollectiveBroadcast)
        require(self, is_whole, "expects replica_groups to hold all ids from 0")
        require(self, not ids or size in (None, groups.shaped_type.shape[1]), f"expects replica groups of size {size}")

    def _check_resized(self, given: RankedTensorType, made: RankedTensorType, at: int, grows: bool) -> None:
        """The types differ only in dimension `at`, where one size is a multiple of the other."""
        check_dimensions(self, "its dimension", [at], given.rank)
        require(self, given.rank == made.rank, "requires its result to have the operand's rank")
        rest = [[size for index, size in enumerate(type.shape) if index != at] for type in (given, made)]
        require(self, shapes_agree(*rest), f"may change only the size of dimension {at}")
        part, whole = (given.shape[at], made.shape[at]) if grows else (made.shape[at], given.shape[at])
        require(self, 0 not in (part, whole), f"cannot work along the empty dimension {at}")
        require(self, DYNAMIC in (part, whole) or whole % part == 0, f"expects {whole} to be a multiple of {part}")


class _OnSeveral(_Collective):
    operands_: Tensors = operand(TENSOR, variadic=True)
    results_: Sequence[TensorResult] = result(TENSOR, variadic=True)


class AllGather(_OnSeveral, name="stablehlo.all_gather"):
    """Joins the operands of all devices in a group along one dimension."""

    all_gather_dim: int = prop(DIMENSION)
    use_global_device_ids: bool = prop(UNIT_ATTR, default=False)

    def verify_signature(self) -> None:
        self._check_groups(self.use_global_device_ids)
        check_length(self, "its results", len(self.results), len(self.operands))
        for given, made in zip(self.operands_, self.results_, strict=True):
            check_same_element(self, "an operand and its result", [given, made])
            self._check_resized(given.type, made.type, self.all_gather_dim, grows=True)


class AllReduce(
    _OnSeveral, InferringFromRegions, name="stablehlo.all_reduce", traits=[implicit_terminator("stablehlo.return")]
):
    """Combines the operands of all devices in a group."""

    use_global_device_ids: bool = prop(UNIT_ATTR, default=False)
    computation: Region = region(BODY)

    def region_argument_types(self, index: int) -> list[RankedTensorType]:
        return scalars(self.operands_[:1]) * 2

    def infer_types(self) -> list[Type]:
        self._check_groups(self.use_global_device_ids)
        return [
            with_element(each.type, *accumulated_elements(self, self.computation, [each])) for each in self.operands_
        ]


class CollectiveReduce(
    _OnSeveral,
    InferringFromRegions,
    name="stablehlo.collective_reduce",
    traits=[implicit_terminator("stablehlo.return")],
):
    """Combines the operands of all devices in a group on one of them: the first, or those that a last operand names."""

    use_global_device_ids: bool = prop(UNIT_ATTR, default=False)
    has_dynamic_root: bool = prop(UNIT_ATTR, default=False)
    computation: Region = region(BODY)

    def region_argument_types(self, index: int) -> list[RankedTensorType]:
        return scalars(self.operands_[:1]) * 2

    def infer_types(self) -> list[Type]:
        self._check_groups(self.use_global_device_ids)
        data = self.operands_[:-1] if self.has_dynamic_root else self.operands_
        return [with_element(each.type, *accumulated_elements(self, self.computation, [each])) for each in data]


class AllToAll(_OnSeveral, Inferring, name="stablehlo.all_to_all"):
    """Splits the operands among the devices in a group, each of which joins the parts that it gets."""

    split_dimension: int = prop(DIMENSION)
    concat_dimension: int = prop(DIMENSION)
    split_count: int = prop(COUNT)

    def infer_types(self) -> list[Type]:
        self._check_groups(size=self.split_count)
        return [self._exchanged(each.type) for each in self.operands_]

    def _exchanged(self, type: RankedTensorType) -> Type:
        shape, split, joined, count = list(type.shape), self.split_dimension, self.concat_dimension, self.split_count
        check_dimensions(self, "split_dimension", [split], type.rank)
        check_dimensions(self, "concat_dimension", [joined], type.rank)
        if shape[split] != DYNAMIC:
            require(self, shape[split] % count == 0, f"cannot split a size of {shape[split]} into {count} parts")
            shape[split] //= count
        if shape[joined] != DYNAMIC:
            shape[joined] *= count
        return RankedTensorType(shape, type.element_type)


class ReduceScatter(_Collective, name="stablehlo.reduce_scatter"):
    """Combines the operands of all devices in a group, and gives each device a part."""

    operand: Tensor = operand(TENSOR)
    scatter_dimension: int = prop(DIMENSION)
    use_global_device_ids: bool = prop(UNIT_ATTR, default=False)
    computation: Region = region(BODY)
    result: TensorResult = result(TENSOR)

    def region_argument_types(self, index: int) -> list[RankedTensorType]:
        return scalars([self.operand] * 2)

    def verify_regions(self) -> None:
        self._check_groups(self.use_global_device_ids)
        self._check_resized(self.operand.type, self.result.type, self.scatter_dimension, grows=False)
        (element,) = accumulated_elements(self, self.computation, [self.operand])
        check_results(self, [with_element(self.result.type, element)])


class CollectiveBroadcast(_OnSeveral, Inferring, name="stablehlo.collective_broadcast"):
    """Gives all devices in a group the operands of the first; with `has_dynamic_root`, a last operand names others."""

    def infer_types(self) -> Sequence[Type]:
        self._check_groups()
        # jaxlib's bytecode has no place for this flag, so it is no property.
        return self.operand_types[:-1] if "has_dynamic_root" in self.attributes else self.operand_types


class CollectivePermute(Inferring, name="stablehlo.collective_permute"):
    """Sends the operand from each source to its target. A device that is no target gets zeros."""

    operand: Tensor = operand(TENSOR)
    source_target_pairs: Sequence[Sequence[int]] = prop(TABLE)
    channel_handle: ChannelHandle | None = prop(ChannelHandle, default=None)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        given: Any = self.get_attribute("source_target_pairs")
        is_table = given.type.rank == 2 and given.type.shape[1] == 2 and given.num_elements <= _MOST_DEVICES
        require(self, is_table, "expects source_target_pairs to have two columns")
        for ids in zip(*self.source_target_pairs, strict=True):
            require(self, len(set(ids)) == len(ids) and min(ids) >= 0, "expects distinct sources, and distinct targets")
        return [self.operand.type]


class CrossReplicaSum(Inferring, name="stablehlo.cross-replica-sum", traits=[PURE]):
    """The sum of the operands of all devices in a group."""

    operand: Tensor = operand(TENSOR)
    replica_groups: Sequence[Sequence[int]] = prop(TABLE)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> list[Type]:
        return [self.operand.type]


class _Identifier(Op, traits=[PURE], syntax="attr-dict `:` type(results)"):
    result: TensorResult = result(RankedTensorType([], IntegerType(32, "unsigned")))


class ReplicaId(_Identifier, name="stablehlo.replica_id"):
    """The number of the replica that runs the op."""


class PartitionId(_Identifier, name="stablehlo.partition_id"):
    """The number of the partition that runs the op."""


class AsyncStart(
    InferringFromRegions,
    name="stablehlo.async_start",
    traits=[implicit_terminator("stablehlo.return"), ISOLATED_FROM_ABOVE],
):
    """Starts the one op in its body, and does not wait for it."""

    operands_: Tensors = operand(TENSOR, variadic=True)
    body: Region = region(BODY)
    result: Value[FutureType] = result(FutureType)

    def region_argument_types(self, index: int) -> Sequence[Type]:
        return self.operand_types

    def infer_types(self) -> list[Type]:
        require(self, len(self.body), "needs `result_types` while its body is empty")
        names = [op.name.removeprefix("stablehlo.") for op in self.body.entry]
        require(
            self, len(names) == 2 and names[0] in _ASYNCHRONOUS, "expects its body to be one collective or slicing op"
        )
        check_region(self, "its body", self.body, self.operand_types)
        return [FutureType(tuple(returned_types(self, self.body)))]


class AsyncDone(Inferring, name="stablehlo.async_done"):
    """Waits for an `async_start`, and gives its result."""

    operand: Operand[FutureType] = operand(FutureType)
    result: TensorResult = result(TENSOR)

    def infer_types(self) -> Sequence[Type]:
        return self.operand.type.types


class _Receiving(Op, traits=[memory_effects(READ, WRITE)]):
    token: Operand[Type] = operand(TOKEN)
    results_: Sequence[Value[Type]] = result(static(ANY_TENSOR) | TOKEN, variadic=True)

    def verify_signature(self) -> None:
        is_token = [type is TokenType() for type in self.result_types]
        require(
            self, is_token[-1:] == [True] and sum(is_token) == 1, "expects its results to be tensors and then a token"
        )


class _Sending(Inferring, traits=[memory_effects(READ, WRITE)]):
    inputs: Tensors = operand(ANY_TENSOR, variadic=True)
    token: Operand[Type] = operand(TOKEN)
    result: Value[Type] = result(TOKEN)

    def infer_types(self) -> list[Type]:
        return [TokenType()]


class Infeed(_Receiving, name="stablehlo.infeed"):
    """Reads tensors from the host's queue. The last result is a token."""

    infeed_config: str = prop(STRING_ATTR, default="")
    layout: Sequence[Attribute] | None = prop(ARRAY_ATTR, default=None)

    def verify_signature(self) -> None:
        super().verify_signature()
        if self.layout is not None:
            check_length(self, "layout", len(self.layout), len(self.results) - 1)
            require(
                self, all(map(I64_ARRAY_ATTR.accepts, self.layout)), "expects each layout to be an array of integers"
            )


class Outfeed(_Sending, name="stablehlo.outfeed"):
    """Writes tensors to the host's queue."""

    outfeed_config: str = prop(STRING_ATTR, default="")


class Send(_Sending, name="stablehlo.send"):
    """Sends tensors over a channel."""

    channel_handle: ChannelHandle = prop(ChannelHandle)
    is_host_transfer: bool = prop(BOOL_ATTR, optional=True, default=False)
    source_target_pairs: Sequence[Sequence[int]] | None = prop(TABLE, default=None)

    def verify_signature(self) -> None:
        _check_channel(self, host_type=2)


class Recv(_Receiving, name="stablehlo.recv"):
    """Receives tensors from a channel. The last result is a token."""

    channel_handle: ChannelHandle = prop(ChannelHandle)
    is_host_transfer: bool = prop(BOOL_ATTR, optional=True, default=False)
    source_target_pairs: Sequence[Sequence[int]] | None = prop(TABLE, default=None)

    def verify_signature(self) -> None:
        super().verify_signature()
        _check_channel(self, host_type=3)


def _check_channel(op: Send | Recv, host_type: int) -> None:
    wanted = host_type if op.is_host_transfer else 1
    require(op, op.channel_handle.type == wanted, f"expects a channel of type {wanted}, as is_host_transfer says")
