"""The vector dialect."""

from typing import Final

from brogue.conversions.to_llvm import vector_arithmetic, vector_memory, vector_print, vector_shapes, vector_transfers

RULES: Final = (
    vector_arithmetic.RULES + vector_memory.RULES + vector_print.RULES + vector_shapes.RULES + vector_transfers.RULES
)
