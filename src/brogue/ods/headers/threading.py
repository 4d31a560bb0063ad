"""Threading.h. Its loops run in order, on the one thread."""

from __future__ import annotations

from brogue.cpp.tables import Header

HEADER = Header()

_EACH = "MLIRContext *, Range<T>, function_ref<{}(const T &)>"
_COUNTED = "MLIRContext *, size_t, size_t, function_ref<{}(size_t)>"
HEADER.functions("mlir", {
    f"<T> LogicalResult failableParallelForEach({_EACH.format('LogicalResult')})":
        lambda _, items, each: all(map(each, items)),
    f"<T> void parallelForEach({_EACH.format('void')})": lambda _, items, each: [*map(each, items)],
    f"LogicalResult failableParallelForEachN({_COUNTED.format('LogicalResult')})":
        lambda _, start, end, each: all(map(each, range(start, end))),
    f"void parallelFor({_COUNTED.format('void')})": lambda _, start, end, each: [*map(each, range(start, end))],
})  # fmt: skip
