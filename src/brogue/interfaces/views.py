"""Ops that take a strided part of a tensor or a buffer, given by offsets, sizes and strides."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.interfaces.index_lists import (
    Index,
    IndexLike,
    as_indices,
    constant_index,
    mix,
    same_indices,
    statics_of,
    values_of,
    verify_index_list,
    with_constants,
)
from brogue.interfaces.interface import Interface
from brogue.ir.core import Operation, Value
from brogue.ir.spec import Trait
from brogue.ir.types import DYNAMIC, IndexType, ShapedType
from brogue.support.hints import Any, ClassVar
from brogue.support.integers import to_signed


def static_sum(first: int, second: int) -> int:
    """The sum of two sizes, strides or offsets, either of which may be `DYNAMIC`."""
    return DYNAMIC if DYNAMIC in (first, second) else to_signed(first + second, 64)


def static_product(*factors: int) -> int:
    """Likewise their product; zero times anything is zero."""
    if 0 in factors:
        return 0
    product = 1
    for factor in factors:
        if factor == DYNAMIC:
            return DYNAMIC
        product = to_signed(product * factor, 64)
    return product


def could_be_equal(first: int, second: int) -> bool:
    return first == second or DYNAMIC in (first, second)


def tells_no_less(first: Sequence[int], second: Sequence[int]) -> bool:
    """Whether `first` has a number wherever `second` has one."""
    return len(first) == len(second) and all(a != DYNAMIC or b == DYNAMIC for a, b in zip(first, second, strict=True))


def dropped_unit_dims(full: Sequence[int], reduced: Sequence[int], match_dynamic: bool = False) -> set[int] | None:
    """Which dimensions of size 1 to drop from `full` to get `reduced`, if any will do; earlier ones are kept first."""
    dropped = set()
    kept = 0
    for at, size in enumerate(full):
        lenient = match_dynamic and size != 1
        if kept < len(reduced) and (could_be_equal(size, reduced[kept]) if lenient else size == reduced[kept]):
            kept += 1
        elif size == 1:
            dropped.add(at)
        else:
            return None
    return dropped if kept == len(reduced) else None


def reduction_mismatch(full: ShapedType, reduced: ShapedType) -> str | None:
    """What keeps `reduced` from being `full` without some unit dimensions: "rank", "sizes" or "element"."""
    if reduced.rank > full.rank:
        return "rank"
    if dropped_unit_dims(full.shape, reduced.shape) is None:
        return "sizes"
    return None if full.element_type is reduced.element_type else "element"


def verify_dynamic_sizes(op: Operation, type: ShapedType, sizes: Sequence[Value]) -> None:
    """There is one value for each `?` of the type."""
    if len(sizes) != type.num_dynamic_dims:
        raise op.error(f"incorrect number of dynamic sizes, has {len(sizes)}, expected {type.num_dynamic_dims}")


class Slice:
    """Where a part starts, how large it is and how far it steps, in each dimension."""

    def __init__(self, offsets: Sequence[Index], sizes: Sequence[Index], strides: Sequence[Index]) -> None:
        self.offsets = list(offsets)
        self.sizes = list(sizes)
        self.strides = list(strides)

    def fields(self) -> dict[str, Any]:
        """The keywords for the constructor of an op that takes this slice."""
        lists = {"offsets": self.offsets, "sizes": self.sizes, "strides": self.strides}
        statics: dict[str, Any] = {f"static_{name}": statics_of(indices) for name, indices in lists.items()}
        return statics | {name: values_of(indices) for name, indices in lists.items()}

    def is_same(self, other: Slice) -> bool:
        pairs = (self.offsets, other.offsets), (self.sizes, other.sizes), (self.strides, other.strides)
        return all(same_indices(mine, theirs) for mine, theirs in pairs)

    def is_all_of(self, shape: Sequence[int]) -> bool:
        """Whether it is known to be each element of `shape`, in order."""
        return self.is_same(Slice([0] * len(shape), shape, [1] * len(shape)))

    @property
    def has_constant_values(self) -> bool:
        return any(constant_index(value) is not None for value in values_of(self.offsets + self.sizes + self.strides))

    def with_more_numbers(self, shape: Sequence[int]) -> Slice | None:
        """The slice with numbers for the constants of the first list that has any, if it then is valid in `shape`."""
        lists = [self.offsets, self.sizes, self.strides]
        for at, minimum in enumerate((0, 0, DYNAMIC + 1)):
            before, lists[at] = lists[at], with_constants(lists[at], minimum)
            if lists[at] != before:
                changed = Slice(*lists)
                return None if changed.bounds_fault(shape) else changed
        return None

    def bounds_fault(self, shape: Sequence[int]) -> str | None:
        """How the slice leaves `shape`, as far as its numbers tell."""
        columns = zip(shape, *map(statics_of, (self.offsets, self.sizes, self.strides)), strict=False)
        for at, (limit, offset, size, stride) in enumerate(columns):
            if DYNAMIC in (limit, offset):
                continue
            if offset >= limit:
                return f"offset {at} is out-of-bounds: {offset} >= {limit}"
            last = offset + (size - 1) * stride
            if DYNAMIC not in (size, stride) and last >= limit:
                return f"slice along dimension {at} runs out-of-bounds: {last} >= {limit}"
        return None


def slice_of(offsets: Sequence[IndexLike], sizes: Sequence[IndexLike], strides: Sequence[IndexLike] | None) -> Slice:
    """From what a `build` method is given. Without `strides`, each is 1."""
    return Slice(as_indices(offsets), as_indices(sizes), [1] * len(sizes) if strides is None else as_indices(strides))


def _verify_slice(op: SliceLike) -> None:
    lists = {
        "offset": (op.static_offsets, op.offsets),
        "size": (op.static_sizes, op.sizes),
        "stride": (op.static_strides, op.strides),
    }
    for name in ("size", "stride", "offset"):
        statics, values = lists[name]
        if len(values) != statics.count(DYNAMIC):
            message = f"expected the number of '{name}s' to match the number of dynamic entries in 'static_{name}s'"
            raise op.error(f"{message} ({len(values)} vs {statics.count(DYNAMIC)})", named=False)
    lengths = dict(zip(lists, op.list_lengths(), strict=True))
    for first, second in (("offset", "size"), ("size", "stride")):
        left, right = len(lists[first][0]), len(lists[second][0])
        if left != right and not (first == "offset" and left == lengths[first] == 1):
            message = f"expected mixed {first}s rank to match mixed {second}s rank ({left} vs {right})"
            raise op.error(f"{message} so the rank of the result type is well-formed.", named=False)
    for name, (statics, values) in lists.items():
        verify_index_list(op, name, lengths[name], statics, values)
    for name in ("offset", "size"):
        for number in lists[name][0]:
            if DYNAMIC < number < 0:
                raise op.error(f"expected {name}s to be non-negative, but got {number}", named=False)


SLICE = Trait("OffsetSizeAndStrideOpInterface", verify=_verify_slice, signature_only=True)


class SliceLike(Interface):
    """An op with three index lists, in the fields `offsets`, `static_offsets` and so on."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (SLICE,)

    offsets: Sequence[Value[IndexType]]
    sizes: Sequence[Value[IndexType]]
    strides: Sequence[Value[IndexType]]
    static_offsets: Sequence[int]
    static_sizes: Sequence[int]
    static_strides: Sequence[int]

    def list_lengths(self) -> tuple[int, int, int]:
        """How many offsets, sizes and strides the op must have."""
        raise NotImplementedError

    @property
    def slice(self) -> Slice:
        return Slice(
            mix(self.static_offsets, self.offsets),
            mix(self.static_sizes, self.sizes),
            mix(self.static_strides, self.strides),
        )

    def verify_bounds(self, shape: Sequence[int]) -> None:
        fault = self.slice.bounds_fault(shape)
        if fault is not None:
            raise self.error(fault, named=False)
