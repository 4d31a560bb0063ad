"""The memref dialect."""

from typing import Final

from brogue.conversions.to_llvm import memref_access, memref_buffers, memref_views

RULES: Final = memref_access.RULES + memref_buffers.RULES + memref_views.RULES
