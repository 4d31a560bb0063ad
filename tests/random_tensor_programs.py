"""Random programs of linalg on tensors. Their numbers are small integers, so every order of summing is exact."""

import random

import numpy as np

import brogue
from brogue.arrays import dense_from_numpy
from brogue.dialects import arith, func, linalg, scf, tensor
from brogue.ir.affine import AffineMap, dim
from brogue.types import F32, F64, I1, I32, INDEX, RankedTensorType

SIZES = (1, 2, 3, 4, 5, 7, 8, 12, 16, 19, 33)
DTYPES = {F32: np.float32, F64: np.float64, I32: np.int32}


class Maker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.type = self.random.choice([F32, F32, F32, F64, I32])
        self.is_float = self.type is not I32
        self.values, self.arrays = [], []

    def array(self, shape):
        return self.numbers.integers(-3, 4, shape).astype(DTYPES[self.type])

    def shape(self, rank=None):
        return [self.random.choice(SIZES) for _ in range(self.random.randint(1, 3) if rank is None else rank)]

    def operand(self, shape):
        """An earlier value, a constant or a new argument."""
        fitting = [each for each in self.values if list(each.type.shape) == list(shape)]
        if fitting and self.random.random() < 0.8:
            return self.random.choice(fitting)
        if self.random.random() < 0.3:
            return arith.Constant(dense_from_numpy(self.array(shape))).result
        self.arrays.append(self.array(shape))
        return self.entry.add_argument(RankedTensorType(shape, self.type))

    def empty(self, shape, type=None):
        return tensor.Empty.build(shape, type or self.type).result

    def filled(self, shape):
        if self.random.random() < 0.3:
            return self.operand(shape)
        return linalg.Fill.build(self.random.choice([0, 1]), self.empty(shape)).result

    def small(self, x):
        """Keeps the numbers from growing."""
        if self.is_float:
            return arith.MinimumF(arith.MaximumF(x, -9), 9)
        return arith.MinSI(arith.MaxSI(x, -9), 9)

    def generic(self, inputs, outputs, maps, loops, body):
        kept = {each.value for each in maps[-1]}
        iterators = ["parallel" if at in kept else "reduction" for at in range(loops)]
        op = linalg.Generic(inputs, outputs, [AffineMap(loops, 0, each) for each in maps], iterators)
        with op as arguments:
            linalg.Yield(body(*arguments))
        return op.results[-1]

    def clamped(self, x):
        axes = [dim(at) for at in range(x.type.rank)]
        return self.generic([x], [self.empty(x.type.shape)], [axes, axes], len(axes), lambda a, _: [self.small(a)])

    def number(self, index):
        whole = arith.IndexCast.build(index, I32)
        return arith.SIToFP.build(whole, self.type) if self.is_float else whole

    def elementwise(self, x):
        shape, rank = x.type.shape, x.type.rank
        order = self.random.sample(range(rank), rank) if self.random.random() < 0.5 else range(rank)
        part = self.random.sample(range(rank), self.random.randint(0, rank))
        other, kind = self.operand([shape[at] for at in part]), self.random.randrange(3 if rank else 2)
        maps = [[dim(at) for at in each] for each in (range(rank), part, order)]

        def body(a, b, _):
            return [self.small(a * b + a if kind == 0 else a - b if kind == 1 else a + self.number(linalg.Index(0)))]

        return self.generic([x, other], [self.empty([shape[at] for at in order])], maps, rank, body)

    def reduce(self, x):
        shape, rank = x.type.shape, x.type.rank
        kept = self.random.sample(range(rank), self.random.randint(0, max(rank - 1, 0)))
        greater = arith.MaximumF if self.is_float else arith.MaxSI
        body = self.random.choice(
            [lambda a, b: [a + b], lambda a, b: [greater(b, a)], lambda a, b: [b + a * a], lambda a, b: [a - b]]
        )
        maps = [[dim(at) for at in each] for each in (range(rank), kept)]
        return self.clamped(self.generic([x], [self.filled([shape[at] for at in kept])], maps, rank, body))

    def argmax(self, x):
        shape, rank = x.type.shape, x.type.rank
        if not rank:
            return x
        axis, predicate = self.random.randrange(rank), self.random.choice(["gt", "ge", "lt"])
        kept = [at for at in range(rank) if at != axis]
        outputs = [
            linalg.Fill.build(0, self.empty([shape[at] for at in kept], each)).result for each in (self.type, I32)
        ]

        def body(a, best, place):
            wins = arith.CmpF("o" + predicate, a, best) if self.is_float else arith.CmpI("s" + predicate, a, best)
            return [
                arith.Select(wins, a, best),
                arith.Select(wins, arith.IndexCast.build(linalg.Index(axis), I32), place),
            ]

        axes = [dim(at) for at in kept]
        places = self.generic([x], outputs, [[dim(at) for at in range(rank)], axes, axes], rank, body)
        axes = [dim(at) for at in range(rank - 1)]
        return self.generic([places], [self.empty(places.type.shape)], [axes, axes], rank - 1, self.converted)

    def converted(self, a, _):
        return [arith.SIToFP.build(a, self.type) if self.is_float else a]

    def product(self, x):
        sizes, rank = [*x.type.shape, self.random.choice([*SIZES, 70])], x.type.rank
        if not 0 < rank < 4:
            return x
        summed = self.random.sample(range(rank), self.random.randint(1, min(rank, 2)))
        right = [rank, *summed, *(at for at in range(rank) if at not in summed and self.random.random() < 0.3)]
        kept = [at for at in range(rank + 1) if at not in summed]
        self.random.shuffle(right)
        self.random.shuffle(kept)
        inputs, out = [x, self.operand([sizes[at] for at in right])], self.filled([sizes[at] for at in kept])
        maps = [[dim(at) for at in each] for each in (range(rank), right, kept)]
        return self.clamped(self.generic(inputs, [out], maps, rank + 1, lambda a, b, c: [c + a * b]))

    def window(self, x):
        """A convolution along one axis, which is depthwise or mixes the channels of another."""
        rank = x.type.rank
        if not 1 < rank < 4:
            return x
        x = self.pad(x)
        sizes, (axis, channel) = list(x.type.shape), self.random.sample(range(rank), 2)
        step, dilation = self.random.randint(1, 3), self.random.randint(1, 2)
        taps = min(self.random.randint(1, 3), (sizes[axis] - 1) // dilation + 1)
        sizes[axis] = (sizes[axis] - (taps - 1) * dilation - 1) // step + 1
        read = [dim(at) * step + dim(rank) * dilation if at == axis else dim(at) for at in range(rank)]
        sizes, weights, kept = [*sizes, taps], [channel, rank], list(range(rank))
        if self.random.random() < 0.5:
            sizes, weights, kept[channel] = [*sizes, self.random.choice(SIZES)], [rank + 1, *weights], rank + 1
        inputs, out = [x, self.operand([sizes[at] for at in weights])], self.filled([sizes[at] for at in kept])
        maps = [read, [dim(at) for at in weights], [dim(at) for at in kept]]
        return self.clamped(self.generic(inputs, [out], maps, len(sizes), lambda a, b, c: [c + a * b]))

    def pad(self, x):
        low, high = ([self.random.randint(0, 2) for _ in x.type.shape] for _ in range(2))
        return tensor.Pad.build(x, low, high, self.random.choice([0, 2])).result if x.type.rank else x

    def reshape(self, x):
        if not x.type.rank:
            return x
        count, sizes = x.type.num_elements, []
        for _ in range(self.random.randint(0, 2)):
            sizes.append(self.random.choice([each for each in range(1, min(count, 40) + 1) if count % each == 0]))
            count //= sizes[-1]
        flat = tensor.CollapseShape.build(x, [list(range(x.type.rank))])
        return tensor.ExpandShape.build(flat, [list(range(len(sizes) + 1))], [count, *sizes]).result

    def part(self, x):
        steps = [self.random.choice([1, 1, 1, 2, 5]) for _ in x.type.shape]
        most = [(size - 1) // step + 1 for size, step in zip(x.type.shape, steps, strict=True)]
        return [self.random.choice([each, max(each - 1, 1), self.random.randint(1, each)]) for each in most], steps

    def starts(self, x, sizes, steps):
        spare = [whole - (size - 1) * step for whole, size, step in zip(x.type.shape, sizes, steps, strict=True)]
        if self.counter is not None and self.random.random() < 0.5:
            return [arith.RemUI(self.counter, each).result for each in spare]
        return [self.random.randrange(each) for each in spare]

    def slice(self, x):
        sizes, steps = self.part(x)
        return tensor.ExtractSlice.build(x, self.starts(x, sizes, steps), sizes, steps).result if sizes else x

    def update(self, x):
        sizes, steps = self.part(x)
        if not sizes:
            return x
        starts = self.starts(x, sizes, steps)
        old = tensor.ExtractSlice.build(x, self.random.choice([starts, self.starts(x, sizes, steps)]), sizes, steps)
        self.values.append(old.result)
        return tensor.InsertSlice.build(self.same_shape(old.result), x, starts, sizes, steps).result

    def poke(self, x):
        ones = [1] * x.type.rank
        element = tensor.Extract(x, self.starts(x, ones, ones))
        return tensor.Insert(self.small(element + 1), x, self.starts(x, ones, ones)).result

    def same_shape(self, x):
        axes = [dim(at) for at in range(x.type.rank)]
        inputs = [x, self.operand(x.type.shape)]
        return self.generic(inputs, [x], [axes] * 3, len(axes), lambda a, b, _: [self.small(a + b + 1)])

    def concat(self, x):
        if not x.type.rank:
            return x
        axis, shape = self.random.randrange(x.type.rank), list(x.type.shape)
        shape[axis] = self.random.choice(SIZES[:5])
        return tensor.Concat.build(axis, [x, self.operand(shape)]).result

    def stencil(self, x):
        """The sum of a tensor that is rolled along an axis, and a shifted one that is padded."""
        shape, axis = x.type.shape, self.random.randrange(x.type.rank or 1)
        if not shape or shape[axis] < 2:
            return x

        def along(number, others):
            return [number if at == axis else each for at, each in enumerate(others)]

        cut, zeros = self.random.randrange(1, shape[axis]), [0] * len(shape)
        parts = [(cut, shape[axis] - cut), (0, cut)]
        slices = [tensor.ExtractSlice.build(x, along(start, zeros), along(size, shape)) for start, size in parts]
        padded = self.pad(x)
        shifted = tensor.ExtractSlice.build(padded, self.starts(padded, shape, [1] * len(shape)), shape)
        inputs, axes = [tensor.Concat.build(axis, slices), shifted], [dim(at) for at in range(len(shape))]
        return self.generic(inputs, [x], [axes] * 3, len(axes), lambda a, b, _: [self.small(a + b)])

    def gather(self, x):
        if not x.type.rank:
            return x
        axis, axes = self.random.randrange(x.type.rank), [dim(at) for at in range(x.type.rank)]
        size, picks = x.type.shape[axis], self.operand(x.type.shape)
        is_reversal = self.random.random() < 0.4

        def body(a, _):
            place = [linalg.Index(at).result for at in range(x.type.rank)]
            pick = arith.IndexCast.build(arith.FPToSI.build(a, I32) if self.is_float else a, INDEX)
            place[axis] = size - 1 - place[axis] if is_reversal else pick % size
            return [tensor.Extract(x, place)]

        return self.generic([picks], [self.empty(x.type.shape)], [axes, axes], len(axes), body)

    def changed(self, values):
        """In a block of their own, and perhaps in each other's places."""
        outer, self.values = self.values, [*self.values, *values]
        values = list(values)
        for _ in range(self.random.randint(1, 3)):
            at = self.random.randrange(len(values))
            kinds = [self.update, self.update, self.poke, self.same_shape, self.gather, self.stencil]
            self.depth += 1
            values[at] = self.random.choice(kinds + [self.loop, self.branch] * (self.depth < 2))(values[at])
            self.depth -= 1
            self.values.append(values[at])
        self.values = outer
        return self.random.sample(values, len(values))

    def loop(self, x):
        inits, trips, outer = [x, self.operand(x.type.shape)], self.random.randint(0, 3), self.counter
        if self.random.random() < 0.5:
            op = scf.For.build(0, trips, 1, inits)
            with op as (self.counter, *carried):
                scf.Yield(self.changed(carried))
        else:
            op = scf.While.build([*inits, arith.constant(0, INDEX)])
            with op.before as (*carried, self.counter):
                passed = self.changed(carried) if self.random.random() < 0.3 else carried
                scf.Condition(arith.CmpI("slt", self.counter, trips), [*passed, self.counter])
            with op.after as (*carried, self.counter):
                scf.Yield([*self.changed(carried), self.counter + 1])
        self.counter = outer
        self.values.append(op.results[1])
        return op.results[0]

    def branch(self, x):
        first = tensor.Extract(x, [0] * x.type.rank)
        condition = arith.CmpF("ogt", first, 0) if self.is_float else arith.CmpI("sgt", first, 0)
        assert condition.result.type is I1
        op = scf.If.build(condition, [x.type])
        for region in (op.then_region, op.else_region):
            with region:
                scf.Yield(self.changed([x]) if self.random.random() < 0.7 else [self.operand(x.type.shape)])
        return op.result

    def function(self, name, length):
        kinds = [self.elementwise, self.reduce, self.product, self.window, self.update, self.loop, self.reshape] * 2
        kinds += [self.argmax, self.pad, self.stencil, self.slice, self.poke, self.concat, self.gather, self.branch]
        self.counter, self.depth = None, 0
        function = func.Func(name, brogue.types.FunctionType([], []))
        with function:
            self.entry = function.body.entry
            self.values.append(self.same_shape(self.operand(self.shape())))
            for _ in range(length):
                x = self.random.choice([self.values[-1], self.values[-1], self.random.choice(self.values)])
                if x.type.rank == 0 and self.random.random() < 0.7 or x.type.num_elements > 20_000:
                    x = self.operand(self.shape())
                self.values.append(self.random.choice(kinds)(x))
            results = [each for each in self.values if not each.is_used or self.random.random() < 0.1]
            func.Return(results)
        function.function_type = brogue.types.FunctionType(self.entry.argument_types, [each.type for each in results])


def program(seed, length=6):
    """A module with the function `main`, and its arguments."""
    maker = Maker(seed)
    with brogue.building() as module:
        maker.function("main", length)
    return module, maker.arrays
