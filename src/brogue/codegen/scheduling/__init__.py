"""Turns the expression for a tensor into kernels.

`work` states the loops in their simplest form. `lanes` picks the loop that vectors run along, which also decides the
layout of a new tensor. `tiles` picks what stays in registers, `packing` copies operands into the order in which they
are read, and `kernels` puts these together. `merging` tells which reductions may be done in parts.
`depths` deals with reductions that are too long for the caches.
`siblings` joins neighbouring kernels, and `stripes` puts one loop around those that go through their buffers alike.
"""
