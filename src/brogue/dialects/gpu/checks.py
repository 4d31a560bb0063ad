"""The dialect's attributes on ops of other dialects."""

from __future__ import annotations

from typing import Final

from brogue.analysis.symbols import SymbolTables
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import UNIT, SymbolRefAttr, TypeAttr
from brogue.ir.core import Operation, inner_ops, position_of
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.term import Attribute
from brogue.ir.types import I32, FunctionType

CONTAINER: Final = "gpu.container_module"
KERNEL: Final = "gpu.kernel"
_KNOWN_SIZES: Final = ("gpu.known_block_size", "gpu.known_grid_size", "gpu.known_cluster_size")
_ARGUMENTS_SEGMENT: Final = 11


def verify_attribute(op: Operation, name: str, value: Attribute) -> None:
    if name in _KNOWN_SIZES:
        if not isinstance(value, DenseArrayAttr) or value.element_type is not I32:
            raise op.error(f"{name} must be a dense i32 array")
        if len(value.values) != 3:
            raise op.error(f"{name} must contain exactly 3 elements")
    elif name == CONTAINER and value is UNIT:
        if op.name != "builtin.module":
            raise op.error(f"expected '{CONTAINER}' attribute to be attached to 'builtin.module'", named=False)
        tables = SymbolTables()
        for function in inner_ops(op):
            for launch in inner_ops(function):
                if launch.name == "gpu.launch_func":
                    verify_kernel(launch, op, tables)


def verify_kernel(launch: Operation, module: Operation, tables: SymbolTables) -> None:
    """Check what a `gpu.launch_func` refers to. Neither it nor the kernel need have been verified yet."""
    reference = launch.get_attribute("kernel")
    if not isinstance(reference, SymbolRefAttr):
        return
    container = tables.lookup_in(module, reference.root)
    if container is None:
        raise launch.error(f"kernel container '{reference.root}' is undefined")
    if container.name == "gpu.binary":
        return
    if container.name != "gpu.module":
        raise launch.error(f"kernel module '{reference.root}' is undefined")
    kernel = tables.lookup_in(module, reference)
    if kernel is None:
        raise launch.error(f"kernel function '{reference}' is undefined")
    if not isinstance(kernel, FunctionLike):
        error = launch.error(f"referenced kernel '{reference}' is not a function")
        raise error.note("see the kernel definition here", position_of(kernel))
    if kernel.get_attribute(KERNEL) is not UNIT:
        raise launch.error(f"kernel function is missing the '{KERNEL}' attribute")
    signature = kernel.get_attribute("function_type")
    if kernel.name == "gpu.func" and isinstance(signature, TypeAttr) and isinstance(signature.value, FunctionType):
        _verify_arguments(launch, signature.value)


def _verify_arguments(launch: Operation, signature: FunctionType) -> None:
    segments = launch.get_attribute("operandSegmentSizes")
    counts = [int(count) for count in segments.values] if isinstance(segments, DenseArrayAttr) else []
    if len(counts) <= _ARGUMENTS_SEGMENT or sum(counts) != len(launch.operands):
        return
    given = launch.operand_types[sum(counts[:_ARGUMENTS_SEGMENT]) :][: counts[_ARGUMENTS_SEGMENT]]
    if len(given) != len(signature.inputs):
        raise launch.error(f"got {len(given)} kernel operands but expected {len(signature.inputs)}")
    for at, wanted in enumerate(signature.inputs):
        if given[at] is not wanted:
            raise launch.error(f"type of function argument {at} does not match")
