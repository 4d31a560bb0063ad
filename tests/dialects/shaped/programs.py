"""Seeded chains of tensor or memref ops, whose types hide some of the sizes that they have when they run.

A program's first argument is its data; the others are indices, and the nth holds n.
"""

import random
from math import prod

from brogue.dialects.memref import layouts
from brogue.interfaces.reshapes import collapsed_shape, groups_of_lengths
from brogue.interfaces.views import Slice
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import StridedLayoutAttr
from brogue.ir.types import DYNAMIC, I32, MemRefType, RankedTensorType

INDICES = 9


class Chain:
    """`name` and `type` are those of the latest value; `shape` is what it really has."""

    def __init__(self, seed, make_type):
        self.random = random.Random(seed)
        self.lines = []
        self.returned = []
        self.shape = self.input_shape = [self.random.choice([1, 2, 4, 4, 6]) for _ in range(self.random.randint(1, 3))]
        self.name, self.type = "%data", make_type(self.hidden(self.shape), I32)
        self.input_type = self.type

    def maybe(self, chance=0.5):
        return self.random.random() < chance

    def hidden(self, sizes):
        return [DYNAMIC if self.maybe(0.3) else size for size in sizes]

    def emit(self, text):
        self.lines.append(f"  %{len(self.lines)} = {text}")
        return f"%{len(self.lines) - 1}"

    def index(self, number):
        return f"%i{number}" if number < INDICES and self.maybe(0.3) else self.emit(f"arith.constant {number} : index")

    def indices(self, numbers, stated=None):
        """A list in brackets, with a value for each number that `stated` leaves dynamic."""
        pairs = zip(numbers, stated or [DYNAMIC] * len(numbers), strict=True)
        return "[" + ", ".join(self.index(n) if each == DYNAMIC else str(n) for n, each in pairs) + "]"

    def dynamic_sizes(self, shape, type):
        return ", ".join(self.index(size) for size, each in zip(shape, type.shape, strict=True) if each == DYNAMIC)

    def advance(self, text, type, shape):
        self.name, self.type, self.shape = self.emit(text), type, list(shape)

    def any_place(self):
        return self.indices([self.random.randrange(size) for size in self.shape])

    def any_slice(self):
        """The text of a slice, its static form, the dimensions to keep, and its real shape."""
        real = [[0] * len(self.shape), list(self.shape), [1] * len(self.shape)]
        for at, limit in enumerate(self.shape if self.maybe(0.7) else []):
            real[0][at] = offset = self.random.choice([0, self.random.randrange(limit)])
            real[2][at] = stride = self.random.choice([1, 1, 2])
            real[1][at] = self.random.randint(1, (limit - 1 - offset) // stride + 1)
        stated = [self.hidden(each) for each in real]
        kept = [at for at, size in enumerate(stated[1]) if size != 1 or self.maybe(0.7)]
        return " ".join(map(self.indices, real, stated)), Slice(*stated), kept, [real[1][at] for at in kept]

    def any_expansion(self):
        shape, stated, lengths = [], [], []
        for size, known in zip(self.shape, self.type.shape, strict=True):
            factor = self.random.choice([each for each in (1, 2, size) if size % each == 0])
            group = [factor, size // factor] if self.maybe() else [size]
            hidden = self.hidden(group) if known == DYNAMIC else list(group)
            hidden[self.random.randrange(len(group))] = DYNAMIC if known == DYNAMIC else None
            shape += group
            stated += [real if each is None else each for real, each in zip(group, hidden, strict=True)]
            lengths.append(len(group))
        groups = groups_of_lengths(lengths)
        return f"{self.name} {groups} output_shape {self.indices(shape, stated)}", groups, stated, shape

    def any_groups(self):
        lengths = []
        while sum(lengths) < len(self.shape):
            lengths.append(self.random.randint(1, len(self.shape) - sum(lengths)))
        return groups_of_lengths(lengths)

    def dim(self):
        if self.shape:
            at = self.index(self.random.randrange(len(self.shape)))
            self.returned.append((self.emit(f"{self.dialect}.dim {self.name}, {at} : {self.type}"), "index"))

    def text(self):
        for _ in range(self.random.randint(2, 5)):
            getattr(self, self.random.choice(self.steps))()
        names, types = (", ".join(map(str, each)) for each in zip(*self.returned, (self.name, self.type), strict=True))
        indices = ", ".join(f"%i{number}: index" for number in range(INDICES))
        header = f"func.func @f(%data: {self.input_type}, {indices}) -> ({types}) {{"
        return "\n".join([header, *self.lines, f"  return {names} : {types}", "}"])


class TensorChain(Chain):
    dialect = "tensor"
    steps = (
        "cast cast cast slice slice insert_slice expand collapse pad concat dim extract insert fresh reshape".split()
    )

    def __init__(self, seed):
        super().__init__(seed, RankedTensorType)

    def cast(self):
        type = self.type.clone(self.hidden(self.shape))
        self.advance(f"tensor.cast {self.name} : {self.type} to {type}", type, self.shape)

    def slice(self):
        text, part, kept, shape = self.any_slice()
        type = self.type.clone([part.sizes[at] for at in kept])
        self.advance(f"tensor.extract_slice {self.name}{text} : {self.type} to {type}", type, shape)

    def insert_slice(self):
        text, part, kept, shape = self.any_slice()
        type = self.type.clone([part.sizes[at] for at in kept])
        for _ in range(self.random.randint(1, 2)):
            if self.maybe(0.2):
                source = self.emit(f"tensor.extract_slice {self.name}{text} : {self.type} to {type}")
            else:
                made = type.clone(self.hidden(shape))
                source = self.emit(f"tensor.cast {self.filled(shape, made)} : {made} to {type}")
            self.name = self.emit(f"tensor.insert_slice {source} into {self.name}{text} : {type} into {self.type}")
        if self.maybe(0.3):
            self.advance(f"tensor.extract_slice {self.name}{text} : {self.type} to {type}", type, shape)

    def expand(self):
        text, _, stated, shape = self.any_expansion()
        type = self.type.clone(stated)
        self.advance(f"tensor.expand_shape {text} : {self.type} into {type}", type, shape)

    def collapse(self):
        groups = self.any_groups()
        type = self.type.clone(collapsed_shape(self.type.shape, groups))
        text = f"tensor.collapse_shape {self.name} {groups} : {self.type} into {type}"
        self.advance(text, type, collapsed_shape(self.shape, groups))

    def number(self):
        if self.maybe(0.7):
            return self.emit(f"arith.constant {self.random.choice([-1, -1, -2])} : i32")
        return self.emit(f"arith.index_cast %i{self.random.randrange(INDICES)} : index to i32")

    def body(self, value):
        arguments = ", ".join(f"%a{at}: index" for at in range(len(self.shape)))
        if self.shape and self.maybe(0.3):
            return f"{{ ^bb0({arguments}): %e = arith.index_cast %a0 : index to i32 tensor.yield %e : i32 }}"
        return f"{{ ^bb0({arguments}): tensor.yield {value} : i32 }}"

    def pad(self):
        real = [[self.random.choice([0, 0, 0, 1, 2]) for _ in self.shape] for _ in range(2)]
        low, high = map(self.hidden, real)
        shape = list(map(sum, zip(self.shape, *real, strict=True)))
        parts = zip(shape, self.type.shape, low, high, strict=True)
        type = self.type.clone([DYNAMIC if DYNAMIC in each and self.maybe(0.8) else each[0] for each in parts])
        border = f"low{self.indices(real[0], low)} high{self.indices(real[1], high)} {self.body(self.number())}"
        self.advance(f"tensor.pad {self.name} {border} : {self.type} to {type}", type, shape)

    def filled(self, shape, type):
        sizes, value = self.dynamic_sizes(shape, type), self.number()
        if not sizes and prod(shape) < 9 and self.maybe():
            return self.emit(f"tensor.from_elements {', '.join(self.number() for _ in range(prod(shape)))} : {type}")
        if len(shape) == len(self.shape) and self.maybe():
            return self.emit(f"tensor.generate {sizes} {self.body(value)} : {type}")
        return self.emit(f"tensor.splat {value}{f'[{sizes}]' if sizes else ''} : {type}")

    def fresh(self):
        self.name = self.filled(self.shape, self.type)

    def concat(self):
        if self.shape:
            at, other = self.random.randrange(len(self.shape)), self.type.clone(self.hidden(self.shape))
            shape = [size * 2 if each == at else size for each, size in enumerate(self.shape)]
            type = self.type.clone(self.hidden(shape))
            inputs = f"{self.name}, {self.filled(self.shape, other)} : ({self.type}, {other})"
            self.advance(f"tensor.concat dim({at}) {inputs} -> {type}", type, shape)

    def reshape(self):
        if self.shape:
            shape = self.random.choice([self.shape, self.shape[::-1]])
            holder, type = f"tensor<{len(shape)}xindex>", self.type.clone(self.hidden(shape))
            sizes = self.emit(f"tensor.from_elements {self.indices(shape)[1:-1]} : {holder}")
            self.advance(f"tensor.reshape {self.name}({sizes}) : ({self.type}, {holder}) -> {type}", type, shape)

    def extract(self):
        self.returned.append((self.emit(f"tensor.extract {self.name}{self.any_place()} : {self.type}"), "i32"))

    def insert(self):
        self.name = self.emit(f"tensor.insert {self.number()} into {self.name}{self.any_place()} : {self.type}")


class MemRefChain(Chain):
    dialect = "memref"
    steps = "cast cast cast subview subview expand collapse transpose reinterpret rebuild dim load copy".split()

    def __init__(self, seed):
        super().__init__(seed, MemRefType)

    def cast(self):
        strides, offset = self.type.strides_and_offset()
        layout = StridedLayoutAttr(self.hidden(strides), *self.hidden([offset])) if self.maybe() else self.type.layout
        type = MemRefType(self.hidden(self.shape), I32, layout)
        self.advance(f"memref.cast {self.name} : {self.type} to {type}", type, self.shape)

    def subview(self):
        text, part, kept, shape = self.any_slice()
        type = layouts.subview_type(self.type, part, set(range(self.type.rank)) - set(kept))
        if layouts.keeps_layout(layouts.subview_type(self.type, part), type):  # MLIR cannot tell some choices apart
            self.advance(f"memref.subview {self.name}{text} : {self.type} to {type}", type, shape)

    def expand(self):
        text, groups, stated, shape = self.any_expansion()
        type = layouts.expanded_type(self.type, stated, groups)
        self.advance(f"memref.expand_shape {text} : {self.type} into {type}", type, shape)

    def collapse(self):
        groups = self.any_groups()
        type = layouts.collapsed_type(self.type, groups)
        if type is not None:
            text = f"memref.collapse_shape {self.name} {groups} : {self.type} into {type}"
            self.advance(text, type, collapsed_shape(self.shape, groups))

    def transpose(self):
        order = self.random.sample(range(len(self.shape)), len(self.shape))
        map = AffineMap.of_dims(len(order), order)
        type = layouts.transposed_type(self.type, map)
        self.advance(
            f"memref.transpose {self.name} {map} : {self.type} to {type}", type, [self.shape[at] for at in order]
        )

    def reinterpret(self):
        shape = self.random.choice([self.shape, self.shape[::-1]])
        real = [0], shape, [prod(shape[at + 1 :]) for at in range(len(shape))]
        stated = [self.hidden(each) for each in real]
        type = MemRefType(stated[1], I32, StridedLayoutAttr(stated[2], stated[0][0]))
        lists = "offset: {}, sizes: {}, strides: {}".format(*map(self.indices, real, stated))
        self.advance(f"memref.reinterpret_cast {self.name} to {lists} : {self.type} to {type}", type, shape)

    def rebuild(self):
        rank, parts = len(self.shape), f"%{len(self.lines)}"
        types = ", ".join(["memref<i32>"] + ["index"] * (1 + 2 * rank))
        self.lines.append(
            f"  {parts}:{2 + 2 * rank} = memref.extract_strided_metadata {self.name} : {self.type} -> {types}"
        )
        sizes, strides = (", ".join(f"{parts}#{first + at}" for at in range(rank)) for first in (2, 2 + rank))
        type = MemRefType([DYNAMIC] * rank, I32, StridedLayoutAttr([DYNAMIC] * rank, DYNAMIC))
        lists = f"offset: [{parts}#1], sizes: [{sizes}], strides: [{strides}]"
        self.advance(f"memref.reinterpret_cast {parts}#0 to {lists} : memref<i32> to {type}", type, self.shape)

    def load(self):
        self.returned.append((self.emit(f"memref.load {self.name}{self.any_place()} : {self.type}"), "i32"))

    def copy(self):
        type = MemRefType(self.hidden(self.shape), I32)
        target = self.emit(f"memref.alloc({self.dynamic_sizes(self.shape, type)}) : {type}")
        self.lines.append(f"  memref.copy {self.name}, {target} : {self.type} to {type}")
        self.name, self.type = target, type
