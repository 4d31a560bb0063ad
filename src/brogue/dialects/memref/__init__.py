"""The `memref` dialect."""

from brogue.dialects.memref import access, allocation
from brogue.dialects.memref.access import Load, Store
from brogue.dialects.memref.allocation import Alloc, Alloca, Dealloc
from brogue.ir.dialect import Dialect

DIALECT = Dialect("memref", [access, allocation], summary="Buffers and views of them")

__all__ = ["DIALECT", "Alloc", "Alloca", "Dealloc", "Load", "Store"]
