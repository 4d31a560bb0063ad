"""Ops through which devices communicate with each other and with the host."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    ARRAY_ATTR,
    BOOL_ATTR,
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
from brogue.dialects.stablehlo.attributes import (
    ChannelHandle,
    ReplicaGroupMeshAxes,
)
from brogue.dialects.stablehlo.base import Tensor, TensorResult, Tensors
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
from brogue.dialects.stablehlo.types import FutureType
from brogue.ir.core import Region, Value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import IntegerType, RankedTensorType

_GROUPS = any_of(TABLE, ReplicaGroupMeshAxes).replace(from_python=table)


class _Collective(Op):
    replica_groups: Attribute = prop(_GROUPS, kw_only=True)
    channel_handle: ChannelHandle | None = prop(ChannelHandle, default=None, kw_only=True)


class _OnSeveral(_Collective):
    operands_: Tensors = operand(TENSOR, variadic=True)
    results_: Sequence[TensorResult] = result(TENSOR, variadic=True)


class AllGather(_OnSeveral, name="stablehlo.all_gather"):
    """Joins the operands of all devices in a group along one dimension."""

    all_gather_dim: int = prop(DIMENSION)
    use_global_device_ids: bool = prop(UNIT_ATTR, default=False)


class AllReduce(_OnSeveral, name="stablehlo.all_reduce", traits=[implicit_terminator("stablehlo.return")]):
    """Combines the operands of all devices in a group."""

    use_global_device_ids: bool = prop(UNIT_ATTR, default=False)
    computation: Region = region(BODY)


class AllToAll(_OnSeveral, name="stablehlo.all_to_all"):
    """Splits the operands among the devices in a group, each of which joins the parts that it gets."""

    split_dimension: int = prop(DIMENSION)
    concat_dimension: int = prop(DIMENSION)
    split_count: int = prop(COUNT)


class ReduceScatter(_Collective, name="stablehlo.reduce_scatter"):
    """Combines the operands of all devices in a group, and gives each device a part."""

    operand: Tensor = operand(TENSOR)
    scatter_dimension: int = prop(DIMENSION)
    use_global_device_ids: bool = prop(UNIT_ATTR, default=False)
    computation: Region = region(BODY)
    result: TensorResult = result(TENSOR)


class CollectiveBroadcast(_Collective, name="stablehlo.collective_broadcast"):
    """Gives all devices in a group the operand of the first."""

    operand: Tensor = operand(TENSOR)
    result: TensorResult = result(TENSOR)


class CollectivePermute(Op, name="stablehlo.collective_permute"):
    """Sends the operand from each source to its target. A device that is no target gets zeros."""

    operand: Tensor = operand(TENSOR)
    source_target_pairs: Sequence[Sequence[int]] = prop(TABLE)
    channel_handle: ChannelHandle | None = prop(ChannelHandle, default=None)
    result: TensorResult = result(TENSOR)


class CrossReplicaSum(Op, name="stablehlo.cross-replica-sum", traits=[PURE]):
    """The sum of the operands of all devices in a group."""

    operand: Tensor = operand(TENSOR)
    replica_groups: Sequence[Sequence[int]] = prop(TABLE)
    result: TensorResult = result(TENSOR)


class _Identifier(Op, traits=[PURE], syntax="attr-dict `:` type(results)"):
    result: TensorResult = result(RankedTensorType([], IntegerType(32, "unsigned")))


class ReplicaId(_Identifier, name="stablehlo.replica_id"):
    """The number of the replica that runs the op."""


class PartitionId(_Identifier, name="stablehlo.partition_id"):
    """The number of the partition that runs the op."""


class AsyncStart(
    Op, name="stablehlo.async_start", traits=[implicit_terminator("stablehlo.return"), ISOLATED_FROM_ABOVE]
):
    """Starts the one op in its body, and does not wait for it."""

    operands_: Tensors = operand(TENSOR, variadic=True)
    body: Region = region(BODY)
    result: Value[FutureType] = result(FutureType)


class AsyncDone(Op, name="stablehlo.async_done"):
    """Waits for an `async_start`, and gives its result."""

    operand: Operand[FutureType] = operand(FutureType)
    result: TensorResult = result(TENSOR)


class _Receiving(Op, traits=[memory_effects(READ, WRITE)]):
    token: Operand[Type] = operand(TOKEN)
    results_: Sequence[Value[Type]] = result(static(ANY_TENSOR) | TOKEN, variadic=True)


class _Sending(Op, traits=[memory_effects(READ, WRITE)]):
    inputs: Tensors = operand(ANY_TENSOR, variadic=True)
    token: Operand[Type] = operand(TOKEN)
    result: Value[Type] = result(TOKEN)


class Infeed(_Receiving, name="stablehlo.infeed"):
    """Reads tensors from the host's queue. The last result is a token."""

    infeed_config: str = prop(STRING_ATTR, default="")
    layout: Sequence[Attribute] | None = prop(ARRAY_ATTR, default=None)


class Outfeed(_Sending, name="stablehlo.outfeed"):
    """Writes tensors to the host's queue."""

    outfeed_config: str = prop(STRING_ATTR, default="")


class Send(_Sending, name="stablehlo.send"):
    """Sends tensors over a channel."""

    channel_handle: ChannelHandle = prop(ChannelHandle)
    is_host_transfer: bool = prop(BOOL_ATTR, optional=True, default=False)
    source_target_pairs: Sequence[Sequence[int]] | None = prop(TABLE, default=None)


class Recv(_Receiving, name="stablehlo.recv"):
    """Receives tensors from a channel. The last result is a token."""

    channel_handle: ChannelHandle = prop(ChannelHandle)
    is_host_transfer: bool = prop(BOOL_ATTR, optional=True, default=False)
    source_target_pairs: Sequence[Sequence[int]] | None = prop(TABLE, default=None)
