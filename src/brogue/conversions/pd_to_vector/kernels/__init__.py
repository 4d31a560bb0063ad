"""The loops that a model is made of. A kernel is a value that says all about one step, and can write its code.

Rules make kernels from views and formulas, and the planner keeps them in order. Equal kernels share one function, which
`program` has the first of them write. `product`, `windows` and `reductions` compute vectors, and `base` evaluates the
formula on those and stores the result.
"""
