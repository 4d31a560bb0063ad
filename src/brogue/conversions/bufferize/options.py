"""The options of one run of `--one-shot-bufferize`, and which ops that run may change."""

from __future__ import annotations

from typing import Final, final

from brogue.conversions.bufferize.ops import attach_implementation
from brogue.interfaces.bufferizable import Bufferizable
from brogue.ir.core import Operation
from brogue.ir.types import TensorType

INFERRED: Final = "infer-layout-map"
IDENTITY: Final = "identity-layout-map"
DYNAMIC_LAYOUT: Final = "fully-dynamic-layout-map"


@final
class Options:
    """Each field is the pass's option of a similar name."""

    def __init__(self) -> None:
        self.allows_loop_allocations = False
        self.allows_unknown_ops = False
        self.heuristic = "bottom-up"
        self.fuzzer_seed = 0
        self.function_boundaries = False
        self.checks_parallel_regions = True
        self.copies_before_write = False
        self.dialects: frozenset[str] = frozenset()
        self.unanalysed_functions: frozenset[str] = frozenset()
        self.boundary_layout = INFERRED
        self.unknown_layout = DYNAMIC_LAYOUT
        self.must_infer_space = False
        self.space_is_encoding = False
        self.analysis_only = False
        self.prints_conflicts = False
        self.alignment = 64
        self._handles: dict[type, bool] = {}

    def allows(self, op: Operation) -> bool:
        """Whether the op is to be bufferized, whether or not it can be."""
        dialect = op.name.partition(".")[0]
        if dialect == "func" and not self.function_boundaries:
            return False
        return not self.dialects or dialect in self.dialects

    def handles(self, op: Operation) -> bool:
        """Whether the op is to be bufferized, and is `Bufferizable`."""
        kind = type(op)
        known = self._handles.get(kind)
        if known is None:
            known = op.spec.registered and self.allows(op)
            if known:
                attach_implementation(op)
            known = self._handles[kind] = known and isinstance(op, Bufferizable)
        return known


def has_tensor_operand_or_result(op: Operation) -> bool:
    for type in op.operand_types:
        if isinstance(type, TensorType):
            return True
    for type in op.result_types:
        if isinstance(type, TensorType):
            return True
    return False


def has_tensor_argument(op: Operation) -> bool:
    for region in op.regions:
        for block in region.blocks:
            for type in block.argument_types:
                if isinstance(type, TensorType):
                    return True
    return False
