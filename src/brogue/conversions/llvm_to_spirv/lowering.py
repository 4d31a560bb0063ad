"""The state that the rules of a lowering of OpenCL kernels share."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Final, TypeVar

from brogue.conversions.llvm_to_spirv.decorations import Decoration
from brogue.conversions.llvm_to_spirv.extensions import Extensions
from brogue.dialects import llvm, spirv
from brogue.dialects.llvm.data_layout import DataLayout
from brogue.ir.core import Block, Operation, Value
from brogue.ir.types import IntegerType
from brogue.rewrite import Lowering, RuleSet, Target
from brogue.support.diagnostics import Error

T = TypeVar("T")

ON_DEMAND: Final = frozenset(cls.SPEC for cls in (llvm.Constant, llvm.Zero, llvm.Undef, llvm.Poison, llvm.AddressOf))
"""These are lowered at each use: one that only a dropped hint uses may have no counterpart in SPIR-V."""

_HINTS: Final[dict[str | int, str]] = dict.fromkeys(
    ["NoSignedWrap", "NoUnsignedWrap"], "SPV_KHR_no_integer_wrap_decoration"
)


class OpenCLLowering(Lowering):
    """Numbers and Python's operators make `spirv` ops here. One spirv value stands for each value of the input."""

    def __init__(
        self,
        rules: RuleSet,
        sources: Mapping[str, llvm.Func],
        taken: set[str],
        size_type: IntegerType,
        layout: DataLayout,
        extensions: Extensions,
    ) -> None:
        super().__init__(rules, Target().legal(spirv.DIALECT))
        self.rewriter.dialect = "spirv"
        self.sources = sources  # the functions of the input
        self.size_type = size_type
        self.layout = layout
        self.extensions = extensions
        self.variables, self.functions = Block(), Block()  # the two parts of the new module
        self.symbols: dict[str, spirv.Func | spirv.GlobalVariable] = {}  # what each of LLVM's became
        self.blocks: dict[Block, Block] = {}  # likewise
        self.built_ins: dict[str, spirv.GlobalVariable] = {}
        self._taken = taken
        self._numbers: dict[tuple[Value, Block | None], Value] = {}
        self._made: dict[Hashable, Any] = {}

    def get(self, value: Value) -> Value:
        source, entry = value.op, self.rewriter.constants_block
        lowered: Value
        if source is None or source.spec not in ON_DEMAND:
            lowered = Lowering.get(self, value)
        elif (value, entry) in self._numbers:
            lowered = self._numbers[value, entry]
        else:
            self.lower_op(source)
            lowered = Lowering.get(self, value)
            if entry is not None and isinstance(lowered.op, spirv.Constant):  # one such op serves its whole function
                self._numbers[value, entry] = lowered
        return lowered

    def unsupported(self, op: Operation) -> Error:
        return op.error(f"'{op.name}' cannot be converted to SPIR-V", named=False)

    def fresh_name(self, stem: str) -> str:
        name, count = stem, 0
        while name in self._taken:
            count += 1
            name = f"{stem}.{count}"
        self._taken.add(name)
        return name

    def usable(self, listed: Sequence[Decoration]) -> list[Decoration]:
        """Without the hints whose extension was not asked for."""
        return [each for each in listed if each[0] not in _HINTS or _HINTS[each[0]] in self.extensions.wanted]

    def once(self, key: Hashable, define: Callable[[], T]) -> T:
        """What `define()` gave when it was first called for this key."""
        if key not in self._made:
            self._made[key] = define()
        made: T = self._made[key]
        return made
