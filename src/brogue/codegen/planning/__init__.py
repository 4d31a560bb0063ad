"""Turns ops on tensors into the steps of a program.

A tensor is an expression for its elements, and `rules` gives that of each op in terms of its operands'. So reshapes,
slices, transposes and elementwise ops cost nothing by themselves. The `planner` stores a tensor only where computing it
again would cost more, which `sharing` tells it, and changes a buffer in place when nothing else needs it. `control`
carries buffers through loops and branches, and `support` says which ops all of this can take.
"""
