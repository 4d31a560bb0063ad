"""The walk that lowers ops: it empties each block, and refills it with what the ops' rules emit.

The general conversion driver would wrap every memref and vector in a struct between one op and the next. Here a rule
sees its operands as their parts, and the walk visits each op once.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from importlib import import_module
from typing import Any, Final, TypeVar

from brogue.analysis.dominance import reverse_post_order
from brogue.conversions.to_llvm.builder import Builder, Index, V
from brogue.conversions.to_llvm.descriptors import Descriptor, Lowered, Unranked, from_parts, is_split, members, pack
from brogue.conversions.to_llvm.library import Library
from brogue.conversions.to_llvm.types import INDEX_TYPE, convert, has_rows, try_convert
from brogue.dialects import dlti
from brogue.ir.attributes import IntegerAttr
from brogue.ir.builder import Job
from brogue.ir.core import NO_USES, Block, Operation, Region, Use, destroy_op, link_op, unlink_op
from brogue.ir.term import Type
from brogue.ir.types import IntegerType, UnrankedMemRefType
from brogue.rewrite.casts import CAST_NAME, make_cast, reconcile
from brogue.rewrite.stack import is_scope

# The modules that hold each dialect's rules. They are imported when one of its ops is met.
RULE_MODULES: Final = {
    "arith": ["arith"],
    "cf": ["cf"],
    "func": ["func"],
    "index": ["index"],
    "math": ["math"],
    "memref": ["memref_access", "memref_buffers", "memref_views"],
    "ub": ["ub"],
    "vector": ["vector_arithmetic", "vector_memory", "vector_print", "vector_shapes", "vector_transfers"],
}
KEEP: Final = object()
"""What a rule returns, having emitted nothing, to leave its op as it is."""

Rule = Callable[[Any, "Lowering"], Any]
"""Returns what stands for the op's result, a tuple for several, or None for none."""

R = TypeVar("R", bound=Rule)
_RULES: Final[dict[str, Rule]] = {}
_CONSTANTS: Final = ("arith.constant", "index.constant")


def lowers(*names: str) -> Callable[[R], R]:
    """Make a function the rule for the ops of these names."""

    def register(rule: R) -> R:
        _RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def lower(root: Operation, dialects: Collection[str], index_width: int = 0) -> None:
    """Lower the ops of these dialects inside `root`. An op with a type that LLVM lacks, such as a tensor, stays.

    `index` gets `index_width` bits, or by default as many as the data layout gives it.
    """
    width = index_width or dlti.index_width(root)
    _check_index_width(root, width, is_derived=not index_width)
    usual = INDEX_TYPE.set(IntegerType(width))
    try:
        with Job():
            lowering = Lowering(root, dialects)
            lowering.lower_regions(root, True)
            lowering.finish()
    finally:
        INDEX_TYPE.reset(usual)


def _check_index_width(root: Operation, width: int, is_derived: bool) -> None:
    if not 8 <= width <= 64:
        raise root.error(f"cannot be lowered: 'index' must have 8 to 64 bits, not {width}")
    modules = [root]
    for module in modules:
        modules += [op for region in module.regions for block in region for op in block if op.has_trait("SymbolTable")]
        if is_derived and dlti.index_width(module) != width:
            raise module.error("has its own width of 'index'; run the pass on this op, in a nested pipeline")
    for op in root.walk() if width != 64 else ():
        types = [*op.operand_types, *op.result_types, *getattr(op, "input_types", ()), *getattr(op, "output_types", ())]
        if any(isinstance(type, UnrankedMemRefType) for type in types):
            raise op.error(f"cannot be lowered: an unranked memref needs an 'index' of 64 bits, not {width}")


class Lowering(Builder):
    def __init__(self, root: Operation, dialects: Collection[str]) -> None:
        super().__init__(Block())
        self.dialects = dialects
        self.library = Library(root, "func" in dialects)
        self.mask: V | None = None  # of the `vector.mask` around the op, not lowered
        self.special_rules: dict[Operation, Rule] = {}  # for single ops that are still to come
        self._rules: dict[str, Rule | None] = {}
        self._lowered: dict[V, Any] = {}
        self._replaced: list[Operation] = []  # they stay, to mark the place for a cast, until `finish`
        self._casts: list[Operation] = []
        self._spare: list[V] = []

    def get(self, value: V) -> Any:
        """What stands for a value of the input."""
        found = self._lowered.get(value)
        if found is not None:
            return found
        type = convert(value._type)
        return value if type is value._type else self.unpack(self._cast(value, type), value._type)

    def whole(self, value: V) -> V:
        return pack(self, self.get(value), value._type)

    def lasting(self, value: V) -> V:
        """As `whole`, for a value that may outlive the function. An unranked memref's descriptor moves to the heap."""
        lowered = self.get(value)
        if isinstance(lowered, Unranked):
            size = self.value(lowered.byte_size(self))
            (copy,) = self.library.call(self, "malloc", [size], lowered.pointer.type)
            self.copy_bytes(copy, lowered.pointer, size)
            lowered = Unranked(lowered.rank, copy)
        return pack(self, lowered, value._type)

    def rows(self, value: V) -> list[V]:
        """A scalar, or a vector of at most one dimension, is its own only row."""
        found = self.get(value)
        return found if isinstance(found, list) else [found]

    def memref(self, value: V) -> Descriptor:
        found: Descriptor = self.get(value)
        return found

    def index(self, value: Index) -> Index:
        if isinstance(value, int):
            return value
        if value._op is not None and value._op._spec.name in _CONSTANTS:
            number = value._op._properties[0]
            if isinstance(number, IntegerAttr):
                return number.signed
        found: V = self.get(value)
        return found

    def indices(self, values: Sequence[Index]) -> list[Index]:
        return [self.index(value) for value in values]

    def unpack(self, whole: V, type: Type) -> Lowered:
        if not is_split(type):
            return whole
        parts = members(self, whole, type)
        self._spare += parts
        return from_parts(parts, type)

    def bind(self, value: V, lowered: Lowered) -> None:
        if isinstance(lowered, list) and not has_rows(value._type):
            lowered = lowered[0]
        self._lowered[value] = lowered

    def redirect(self, uses: list[Use], type: Type, lowered: Lowered) -> None:
        """Let `lowered` stand for the block argument of the old `type` that had these uses."""
        marker = self.append(make_cast([], [type]))
        self._replaced.append(marker)
        for use in uses:
            use.set(marker.result)
        self.bind(marker.result, lowered)

    def _cast(self, value: V, type: Type) -> V:
        source = value._op
        if source is not None and source._spec.name == CAST_NAME and source.operand_types == (type,):
            if len(source._results) == 1:
                self._casts.append(source)
                return source._uses[0].value
        self._casts.append(self.append(make_cast([value], [type])))
        return self._casts[-1].result

    def lower_regions(self, op: Operation, isolated: bool, prologue: Callable[[], None] | None = None) -> None:
        """`prologue` emits the start of the entry block."""
        outer = self.block, self.entry, self.constants, self.frame, self.library, self.where, self.offset
        if op.has_trait("SymbolTable") and op is not self.library.table:
            self.library = Library(op, "func" in self.dialects)
        for region in op._regions:
            if not region.is_empty:
                if isolated:
                    self.entry, self.constants = region.entry, {}
                if isolated or (is_scope(op) and op.name not in ("scf.for", "memref.alloca_scope")):
                    self.frame = region.entry
                self.lower_blocks(ordered_blocks(region), prologue)
        if op is self.library.table:
            self.library.flush()
        self.block, self.entry, self.constants, self.frame, self.library, self.where, self.offset = outer

    def lower_blocks(self, blocks: list[Block], prologue: Callable[[], None] | None = None) -> None:
        contents = [take_ops(block) for block in blocks]
        for at, block in enumerate(blocks):
            self.block = block
            if at == 0 and prologue is not None:
                prologue()
            elif at and block._arguments and self.can_convert(block):
                self._convert_arguments(block)
            for op in contents[at]:
                self.lower_op(op)

    def can_convert(self, block: Block) -> bool:
        """Whether the branches to this block are lowered, and with them its arguments."""
        return "cf" in self.dialects and all(try_convert(type) is not None for type in block.argument_types)

    def _convert_arguments(self, block: Block) -> None:
        changed = []
        for argument in block._arguments:
            old, new = argument._type, convert(argument._type)
            if new is not old:
                argument.set_type(new)
                changed.append((argument.uses, old, self.unpack(argument, old)))
        # The slot that an unranked memref came in may be filled again while the argument lives, so it gets its own.
        # Arguments may trade slots, so several are all copied aside before any of those is filled.
        for _ in range(min(sum(isinstance(each[2], Unranked) for each in changed), 2)):
            changed = [(*each[:2], each[2].copied(self)) if isinstance(each[2], Unranked) else each for each in changed]
        for uses, old, lowered in changed:
            self.redirect(uses, old, lowered)

    def _find_rule(self, name: str) -> Rule | None:
        dialect = name.partition(".")[0]
        for module in RULE_MODULES[dialect] if dialect in self.dialects else ():
            import_module(f"{__package__}.{module}")
        rule = self._rules[name] = _RULES.get(name) if dialect in self.dialects else None
        return rule

    def lower_op(self, op: Operation) -> bool:
        """Emit what stands for an op that is in no block, or else the op itself; returns whether it was lowered."""
        name = op._spec.name
        rule = self._rules[name] if name in self._rules else self._find_rule(name)
        if self.special_rules:
            rule = self.special_rules.get(op, rule)
        self.where, self.offset = op._where, op._offset
        outcome: Any = rule(op, self) if rule is not None and has_llvm_types(op) else KEEP
        link_op(self.block, op, None)
        if outcome is KEEP:
            if op._regions:
                self.lower_regions(op, op.has_trait("IsIsolatedFromAbove"))
            return False
        if isinstance(outcome, tuple):
            for result, lowered in zip(op._results, outcome, strict=True):
                self.bind(result, lowered)
        elif outcome is not None:
            self.bind(op._results[0], outcome)
        self._replaced.append(op)
        return True

    def inline(self, block: Block) -> tuple[V, ...]:
        """Lower a block's ops here, but for the terminator, whose operands are returned."""
        *ops, last = take_ops(block)
        for op in ops:
            self.lower_op(op)
        self._replaced.append(last)
        self.locate(last)
        return last.operands

    def finish(self) -> None:
        """Erase what was replaced. Where an op that stays uses its result, a cast leads back to the old type."""
        for op in self._replaced:
            for use in op._uses:
                use._unlink()
            op._uses = NO_USES
        for op in self._replaced:
            for result in op._results:
                if result._first_use is not None:
                    result.replace_uses_with(self._cast_back(op, result))
        for op in self._replaced:
            destroy_op(op)
        for value in self._spare:
            if value._first_use is None and value._op is not None:
                destroy_op(value._op)
        reconcile(list(dict.fromkeys(self._casts)))

    def _cast_back(self, op: Operation, result: V) -> V:
        lowered = self._lowered[result]
        if not isinstance(lowered, list | Descriptor | Unranked) and lowered._type is result._type:
            return lowered  # type: ignore[no-any-return]
        self.block = self.entry = Block()
        self.constants = {}
        self.locate(op)
        cast = self.append(make_cast([pack(self, lowered, result._type)], [result._type]))
        self._casts.append(cast)
        for each in self.block.ops:
            each.move_before(op)
        return cast.result


def has_llvm_types(op: Operation) -> bool:
    for use in op._uses:
        if try_convert(use.value._type) is None:
            return False
    for result in op._results:
        if try_convert(result._type) is None:
            return False
    return True


def ordered_blocks(region: Region) -> list[Block]:
    """Definitions before their uses."""
    return region.blocks if len(region) == 1 else list(dict.fromkeys(reverse_post_order(region) + region.blocks))


def take_ops(block: Block) -> list[Operation]:
    ops = block.ops
    for op in ops:
        unlink_op(op)
    return ops
