"""The `bufferization` dialect: where tensors and buffers meet.

The ops of `tensors` cross between the two, or say which buffer a tensor is to get. Those of `buffers` copy and free
buffers whose owner is known only at run time. `attributes` checks the hints that functions and allocations may carry,
and `rules` simplifies the ops. The passes that use them are in `brogue.conversions.bufferize` and `deallocate`.
"""

from typing import TYPE_CHECKING

from brogue.dialects.bufferization.attributes import verify_attribute, verify_signature_attribute
from brogue.ir.dialect import Dialect, LazyOps

DIALECT = Dialect(
    "bufferization",
    verify_attribute=verify_attribute,
    verify_signature_attribute=verify_signature_attribute,
    rules="brogue.dialects.bufferization.rules",
    summary="Where tensors and buffers meet",
)
_ops = LazyOps(DIALECT, globals(), "tensors buffers")

if TYPE_CHECKING:
    from brogue.dialects.bufferization.buffers import Clone, Dealloc
    from brogue.dialects.bufferization.tensors import (
        AllocTensor,
        DeallocTensor,
        MaterializeInDestination,
        ToBuffer,
        ToTensor,
    )
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "AllocTensor",
    "Clone",
    "Dealloc",
    "DeallocTensor",
    "MaterializeInDestination",
    "ToBuffer",
    "ToTensor",
]
