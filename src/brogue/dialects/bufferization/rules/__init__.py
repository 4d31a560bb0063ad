"""The folds and canonical forms of the `bufferization` dialect, for the ops of `tensors` and of `buffers`."""

from brogue.dialects.bufferization.rules import buffers, tensors

RULES = tensors.RULES + buffers.RULES
