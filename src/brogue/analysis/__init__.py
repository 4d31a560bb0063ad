"""What follows from the IR: dominance, symbol tables and validity.

`verifier` walks an op and all inside it. It has `invariants` check each op against its spec, `dominance` check that
each value is defined before its uses, and `symbols` check the symbol tables. Passes ask the same modules, and `uses`.
`integer_sets` answers questions about affine constraints, for which `omega` has the algorithm.
Nothing here changes what the IR means, and a result holds only until the IR is changed.
"""
