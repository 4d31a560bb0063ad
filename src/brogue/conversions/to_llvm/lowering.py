"""The state that the rules of a lowering to `llvm` share, and the form that values have between them.

A memref stands as a `Descriptor` or an `Unranked`, and a vector of several dimensions as a list of rows. They become
one LLVM value only where a branch, a return, memory or an op that stays needs that.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, Final, NamedTuple

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.descriptors import Descriptor, Lowered, Unranked, from_parts, is_split, members, pack
from brogue.conversions.to_llvm.library import Library
from brogue.conversions.to_llvm.make import Index, V
from brogue.conversions.to_llvm.types import convert, try_convert
from brogue.dialects import llvm
from brogue.ir.access import stored_properties
from brogue.ir.attributes import IntegerAttr
from brogue.ir.builder import building_at_start
from brogue.ir.core import Block, Operation, Region, Value, add_argument_for
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type
from brogue.rewrite import Lowering, RuleSet, Target, TypeConverter
from brogue.rewrite.contributions import lowering_of
from brogue.rewrite.rules import CONVERT, Rule

_CONSTANTS: Final = ("arith.constant", "index.constant")


class Options(NamedTuple):
    """What the options of the passes choose."""

    index_width: int = 0  # 0 for that of the data layout
    bare_pointers: bool = False  # functions pass a memref as the address of its data
    aligned_alloc: bool = False
    generic_functions: bool = False  # allocate with `_mlir_memref_to_llvm_alloc` and its kin
    reassociate_reductions: bool = False
    staying: Collection[Operation] = ()  # ops that are left alone, whatever rules there are


class LLVMLowering(Lowering):
    """What a `lower` rule of a dialect's `lowering` is given. Numbers and Python's operators make `llvm` ops here."""

    def __init__(self, root: Operation, rules: RuleSet, is_wanted: Callable[[str], bool], options: Options) -> None:
        types = TypeConverter()
        types.on()(try_convert)
        target = Target().legal(llvm.DIALECT)
        if options.staying:
            target.legal(*{type(op) for op in options.staying}, when=options.staying.__contains__)
        super().__init__(rules, target, types, share_constants=True)
        self.options = options
        self.rewriter.dialect = "llvm"
        self.root = root
        self.is_wanted = is_wanted  # whether the dialect of a name is being lowered
        self.mask: V | None = None  # of the `vector.mask` around the op, not lowered
        self.type_casts: set[Operation | None] = set()  # of vector, whose results are read and written row by row
        self._libraries: dict[Operation, Library] = {}
        self._converted: set[Region] = set()
        self._spare: list[V] = []

    def rules_for(self, spec: OpSpec) -> list[Rule]:
        """A rule may make an op of a dialect that the input does not use."""
        rules = self.rules + lowering_of(spec.dialect).rules if self.is_wanted(spec.dialect_name) else self.rules
        return [rule for rule in rules.rules_for(spec, True) if rule.kind != CONVERT]

    @property
    def library(self) -> Library:
        """That of the symbol table around the current op."""
        table = self.op.parent_op or self.op
        while not table.spec.is_symbol_table and table.parent_op is not None:
            table = table.parent_op
        if table not in self._libraries:
            self._libraries[table] = Library(table, self.is_wanted("func") and self.root.is_ancestor_of(table))
        return self._libraries[table]

    def call(self, name: str, arguments: Sequence[V], returned: Type = llvm.VOID, fixed: int = -1) -> tuple[V, ...]:
        """Call a C function, and declare it if the module does not. A variadic one has `fixed` parameters."""
        return self.library.call(name, arguments, returned, fixed)

    def get_all(self, values: Sequence[V]) -> list[Any]:
        return [self.get(value) for value in values]

    def all_whole(self, values: Sequence[V]) -> list[V]:
        return [self.whole(value) for value in values]

    def whole(self, value: V) -> V:
        """What stands for a value, as one value of its LLVM type."""
        return pack(self.get(value), value.type)

    def lasting(self, value: V) -> V:
        """As `whole`, for a value that may outlive the function. An unranked memref's descriptor moves to the heap."""
        lowered = self.get(value)
        if isinstance(lowered, Unranked):
            size = make.value(lowered.byte_size())
            (copy,) = self.call("malloc", [size], lowered.pointer.type)
            make.copy_bytes(copy, lowered.pointer, size)
            lowered = Unranked(lowered.rank, copy)
        return pack(lowered, value.type)

    def rows(self, value: V) -> list[V]:
        """A scalar, or a vector of at most one dimension, is its own only row."""
        found = self.get(value)
        return found if isinstance(found, list) else [found]

    def memref(self, value: V) -> Descriptor:
        found: Descriptor = self.get(value)
        return found

    def index(self, value: Index) -> Index:
        """An index, as a number if it is a constant."""
        if isinstance(value, int):
            return value
        source = value.op
        if source is not None and source.spec.name in _CONSTANTS:
            number = stored_properties(source)[0]
            if isinstance(number, IntegerAttr):
                return make.wrapped(number.signed)
        found: V = self.get(value)
        return found

    def indices(self, values: Sequence[Index]) -> list[Index]:
        return [self.index(value) for value in values]

    def split(self, whole: V, type: Type) -> Lowered:
        """The reverse of `whole`, for a value that had `type`. Parts that nothing uses are erased at the end."""
        if not is_split(type):
            return whole
        parts = members(whole, type)
        self._spare += parts
        return from_parts(parts, type)

    def inline(self, block: Block, arguments: Sequence[V] = ()) -> tuple[V, ...]:
        """Move a block of the current op before it, where the driver will reach its ops. Gives what it yielded."""
        last = block.terminator
        self.rewriter.inline_block(block, self.op, arguments)
        yielded = last.operands
        last.erase()
        return yielded

    def pack(self, lowered: Any, type: Type) -> Sequence[V]:
        return [pack(lowered, type)]

    def unpack(self, values: Sequence[V], type: Type) -> Lowered:
        return self.split(values[0], type)

    def finish(self) -> None:
        for value in self._spare:
            if value.op is not None and not value.is_used:
                value.op.erase()

    def convert_blocks(self, region: Region, targets: Sequence[Block] = ()) -> None:
        """Give LLVM types to the arguments of the blocks that branches can reach. `targets` may be newer ones."""
        blocks = list(targets) if region in self._converted else region.blocks[1:]
        self._converted.add(region)
        for block in blocks:
            types = block.argument_types
            if not all(self.types.keeps(each) for each in types) and None not in map(try_convert, types):
                with building_at_start(block):
                    self._convert_arguments(block)

    def _convert_arguments(self, block: Block) -> None:
        old = block.arguments
        lowered = [self.split(add_argument_for(block, convert(each.type), each), each.type) for each in old]
        # The slot that an unranked memref came in may be filled again while the argument lives, so it gets its own.
        # Arguments may trade slots, so several are all copied aside before any of those is filled.
        for _ in range(min(sum(isinstance(each, Unranked) for each in lowered), 2)):
            lowered = [each.copied() if isinstance(each, Unranked) else each for each in lowered]
        self.replace_arguments(block, old, lowered)

    def replace_arguments(self, block: Block, old: Sequence[V], lowered: Sequence[Lowered]) -> None:
        """Erase a block's `old` arguments. What stands for them was made of its new ones."""
        for argument, new in zip(old, lowered, strict=True):
            if not isinstance(new, Value) or new.type is not argument.type:
                new = self.rewriter.stand_in(argument.type, new)
            self.rewriter.replace_value(argument, new)
        block.erase_arguments(old)
