"""Ops that run a region repeatedly."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.interfaces.index_lists import Index
from brogue.interfaces.interface import Interface
from brogue.ir.core import Region, Value
from brogue.ir.spec import Trait
from brogue.support.hints import ClassVar

LOOP = Trait("LoopLikeOpInterface", verify_regions=lambda op: op.verify_loop())
PARALLEL_REGION = Trait("HasParallelRegion")
IN_PARALLEL = Trait("InParallelOpInterface")  # a terminator that holds ops which are `ParallelCombiningLike`
PARALLEL_COMBINING = Trait("ParallelCombiningOpInterface")


class LoopLike(Interface):
    """A loop. The values that it carries start as `loop_inits`, are `carried_arguments` within an iteration, and
    pass to the next one as `yielded_values`."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (LOOP,)

    def loop_regions(self) -> Sequence[Region]:
        return self.regions

    def loop_inits(self) -> Sequence[Value]:
        return ()

    def carried_arguments(self) -> Sequence[Value]:
        return ()

    def yielded_values(self) -> Sequence[Value]:
        return ()

    def loop_results(self) -> Sequence[Value] | None:
        """The carried values after the last iteration, if the op returns them."""
        return None

    def induction_variables(self) -> Sequence[Value]:
        return ()

    def loop_ranges(self) -> Sequence[tuple[Index, Index, Index]]:
        """The lower bound, upper bound and step of each induction variable."""
        return ()

    def trip_count(self) -> int | None:
        """How often the body runs, if that is known."""
        return None

    def is_defined_outside(self, value: Value) -> bool:
        block = value.parent_block
        owner = None if block is None else block.parent_op
        return owner is None or not self.is_ancestor_of(owner)

    def verify_loop(self) -> None:
        inits, carried = self.loop_inits(), self.carried_arguments()
        yielded, results = self.yielded_values(), self.loop_results()
        self._check_count("inits", inits, "region iter_args", carried)
        if yielded:
            self._check_count("region iter_args", carried, "yielded values", yielded)
        if results is not None:
            self._check_count("loop results", results, "region iter_args", carried)
        for index, argument in enumerate(carried):
            self._check_type(index, "init", inits[index], "region iter_arg", argument)
            if yielded:
                self._check_type(index, "region iter_arg", argument, "yielded value", yielded[index])
        for index, result in enumerate(results or ()):
            self._check_type(index, "region iter_arg", carried[index], "loop result", result)

    def _check_count(self, these: str, first: Sequence[Value], those: str, second: Sequence[Value]) -> None:
        if len(first) != len(second):
            raise self.error(f"different number of {these} and {those}: {len(first)} != {len(second)}")

    def _check_type(self, index: int, this: str, first: Value, that: str, second: Value) -> None:
        if first.type is not second.type:
            pair = f"{index}-th {this} and {index}-th {that}"
            raise self.error(f"{pair} have different type: '{first.type}' != '{second.type}'")


class ParallelCombiningLike(Interface):
    """An op that adds one iteration's part to the results of a parallel loop."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (PARALLEL_COMBINING,)

    def updated_destinations(self) -> Sequence[Value]:
        """The operands that are written to."""
        raise NotImplementedError
