"""The folds and canonical forms of the `bufferization` dialect.

`tensors` cancels crossings between tensors and buffers, and answers `dim` and `load` from the other side of one.
`buffers` removes clones that need not be made, and the parts of a `bufferization.dealloc` that do nothing.
"""

from brogue.dialects.bufferization.rules import buffers, tensors

RULES = tensors.RULES + buffers.RULES
