"""Sparse forward analysis, for users: constant propagation runs first, and says which branches can be taken."""

from __future__ import annotations

from brogue.dataflow.constants import ConstantAnalysis
from brogue.dataflow.solver import Fact
from brogue.dataflow.sparse import SparseSolver
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute


class ForwardAnalysis(SparseSolver[Fact]):
    """A fact for each value inside `root`, from those of the values that it is computed from.

    Define `unknown`, `join` and `transfer`. Branches, regions and calls are followed through their interfaces.
    """

    def __init__(self, root: Operation) -> None:
        self._constants = ConstantAnalysis(root)
        super().__init__(root)

    def as_constant(self, value: Value, fact: Fact) -> Attribute | None:
        """The constant that `fact` proves the value to be, if any. That can rule out more branches."""
        return None

    def _constant(self, value: Value, fact: Fact) -> Attribute | None:
        known = self._constants.constant(value)
        return self.as_constant(value, fact) if known is None else known
