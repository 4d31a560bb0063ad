"""Seeded random ops compute what NumPy computes."""

import itertools
import math
import operator
import random

import numpy as np
import pytest

import brogue

ELEMENTS = {"int32": "i32", "int64": "i64", "float32": "f32", "float64": "f64", "bool": "i1"}
STRIDED = "strided<[?, ?, ?], offset: ?>"


def shaped(array, kind="vector"):
    return f"{kind}<{''.join(f'{size}x' for size in np.shape(array))}{ELEMENTS[np.asarray(array).dtype.name]}>"


class Batch:
    """Many small functions, compiled together. Each gets vectors `%0`, `%1`, ... and computes `%r`."""

    def __init__(self):
        self.texts, self.cases = [], []

    def add(self, body, inputs, expected, buffer=None, after=None):
        """`buffer` is passed as the memref `%m`, and must equal `after` in the end."""
        arrays = [np.array(each, order="C") for each in (*inputs, expected)]
        parameters = [f"%a{at}: {shaped(each, 'memref')}" for at, each in enumerate(arrays)]
        if buffer is not None:
            parameters.append(f"%m: memref<?x?x?xi32{'' if buffer.flags.c_contiguous else ', ' + STRIDED}>")
            body = body.replace("MEMREF", parameters[-1][4:])
        lines = [f"%c{number} = arith.constant {number} : index" for number in range(6)]
        for at, each in enumerate(arrays):
            place = f"%a{at}[{', '.join(['%c0'] * each.ndim)}]"
            if at < len(inputs):
                lines.append(f"%p{at} = ub.poison : {ELEMENTS[each.dtype.name]}")
                lines.append(f"%{at} = vector.transfer_read {place}, %p{at} : {shaped(each, 'memref')}, {shaped(each)}")
            else:
                lines += [body, f"vector.transfer_write %r, {place} : {shaped(each)}, {shaped(each, 'memref')}"]
        self.texts.append(
            f"func.func @f{len(self.texts)}({', '.join(parameters)}) {{\n{chr(10).join(lines)}\nreturn }}"
        )
        self.cases.append((body, arrays, buffer, after))

    def check(self):
        code = brogue.jit(brogue.parse("\n".join(self.texts)), opt_level=0)
        for number, (body, (*inputs, expected), buffer, after) in enumerate(self.cases):
            found = np.zeros_like(expected)
            code[f"f{number}"](*inputs, found, *([] if buffer is None else [buffer]))
            np.testing.assert_allclose(found, expected, rtol=1e-6 * (found.dtype.kind == "f"), err_msg=body)
            assert after is None or (buffer == after).all(), body


@pytest.fixture
def batch():
    random.seed(5)
    made = Batch()
    yield made
    assert made.cases


def integers(shape, dtype="i4"):
    return np.array([random.randint(-9, 9) for _ in range(math.prod(shape))], dtype).reshape(shape)


def some_shape(least=1):
    return [random.randint(1, 4) for _ in range(random.randint(least, 3))]


def affine_map(count, results):
    listed = ", ".join("0" if at is None else f"d{at}" for at in results)
    return f"affine_map<({', '.join(f'd{at}' for at in range(count))}) -> ({listed})>"


def test_integer_arithmetic(batch):
    edges = [-(2**31) + 1, -7, -2, -1, 1, 2, 6, 2**31 - 1]
    lhs, rhs = np.array([*itertools.product([-(2**31), 0, *edges], edges)], "i4").T
    rhs[(lhs == -(2**31)) & (rhs == -1)] = 3
    lhs, rhs = lhs.reshape(10, 8), rhs.reshape(10, 8)
    wide, unsigned = [each.astype("i8") for each in (lhs, rhs)], [each.view("u4").astype("i8") for each in (lhs, rhs)]
    power = np.frompyfunc(lambda x, n: pow(x, abs(n), 2**32) if n >= 0 or abs(x) == 1 else 0, 2, 1)
    for name, expected in {
        "arith.floordivsi": wide[0] // wide[1],
        "arith.ceildivsi": -(-wide[0] // wide[1]),
        "arith.ceildivui": -(-unsigned[0] // unsigned[1]),
        "arith.remsi": np.fmod(*wide),
        "arith.maxui": np.maximum(*unsigned),
        "math.ipowi": power(*wide).astype("i8"),
    }.items():
        batch.add(f"%r = {name} %0, %1 : {shaped(lhs)}", [lhs, rhs], expected.astype("i4"))
    batch.check()


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_math(batch, dtype):
    x, y = np.array([[1e-9, 0.3, 0.5, 0.9], [0.4, -2.5, 1.5, 3.0]], dtype)
    same = "ceil floor trunc sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh".split()
    unary = {name: getattr(np, name) for name in same}
    unary |= {f"a{name}": getattr(np, f"arc{name}") for name in "sin cos tan sinh tanh".split()}
    unary |= {"erf": np.vectorize(math.erf), "erfc": np.vectorize(math.erfc), "rsqrt": lambda x: x**-0.5}
    for name, function in (unary | {"roundeven": np.rint, "round": lambda x: np.floor(x + 0.5)}).items():
        batch.add(f"%r = math.{name} %0 : {shaped(x)}", [x], function(x).astype(dtype))
    for name, function in {"atan2": np.arctan2, "copysign": np.copysign, "powf": np.power}.items():
        batch.add(f"%r = math.{name} %0, %1 : {shaped(x)}", [x, y], function(x, y))
    batch.add(f"%r = math.clampf %0 to [%1, %2] : {shaped(x)}", [y, x, 2 * x], np.clip(y, x, 2 * x))
    for powers in (np.array([2, 3, -2, 0], "i4"), np.array([2, 3, -2, 0], "i8")):
        batch.add(f"%r = math.fpowi %0, %1 : {shaped(y)}, {shaped(powers)}", [y, powers], (y**powers).astype(dtype))
    odd = np.array([np.nan, -np.inf, 0, 1], dtype)
    for name in ("isnan", "isinf", "isfinite"):
        batch.add(f"%r = math.{name} %0 : {shaped(odd)}", [odd], getattr(np, name)(odd))
    batch.check()


def test_rearrangements(batch):
    for _ in range(10):
        x = integers(some_shape(2))
        order = random.sample(range(x.ndim), x.ndim)
        moved = x.transpose(order)
        batch.add(f"%r = vector.transpose %0, {order} : {shaped(x)} to {shaped(moved)}", [x], moved)
        flat = x.reshape(moved.shape)
        batch.add(f"%r = vector.shape_cast %0 : {shaped(x)} to {shaped(flat)}", [x], flat)
        thin = integers([random.choice([1, size]) for size in x.shape[random.randint(0, x.ndim) :]])
        wide = np.broadcast_to(thin, x.shape)
        batch.add(f"%r = vector.broadcast %0 : {shaped(thin)} to {shaped(x)}", [thin], wide)
        place = tuple(random.randrange(size) for size in x.shape[: random.randint(1, x.ndim)])
        spelled = ", ".join(random.choice([str(at), f"%d{at}"]) for at in place)
        part = shaped(x[place]) if len(place) < x.ndim else "i32"
        changed = 2 * x
        changed[place] = x[place]
        body = "".join(f"%d{at} = arith.addi %c{at}, %c0 : index\n" for at in range(4))
        body += f"""%e = vector.extract %0[{spelled}] : {part} from {shaped(x)}
            %r = vector.insert %e, %1[{spelled}] : {part} into {shaped(x)}"""
        batch.add(body, [x, 2 * x], changed)
    batch.check()


KINDS = {"add": np.add, "mul": np.multiply, "maxsi": np.maximum, "minsi": np.minimum, "xor": np.bitwise_xor}


def test_reductions(batch):
    for _ in range(15):
        x, (kind, function) = integers(some_shape(2)), random.choice(list(KINDS.items()))
        axes = sorted(random.sample(range(x.ndim), random.randint(1, x.ndim - 1)))
        mask, start = integers(x.shape) > -4, integers(x.sum(tuple(axes)).shape)
        expected = start.copy()
        for place in zip(*np.nonzero(mask), strict=True):
            kept = tuple(np.delete(place, axes))
            expected[kept] = function(expected[kept], x[place])
        inner = f"vector.multi_reduction <{kind}>, %0, %1 {axes} : {shaped(x)} to {shaped(start)}"
        batch.add(f"%r = vector.mask %2 {{ {inner} }} : {shaped(mask)} -> {shaped(start)}", [x, start, mask], expected)
        start, inclusive = integers(x.sum(axes[0]).shape), random.random() < 0.5
        terms = x if inclusive else np.delete(np.insert(x, 0, start, axes[0]), -1, axes[0])
        options = f"{{inclusive = {str(inclusive).lower()}, reduction_dim = {axes[0]}}}"
        body = f"%r, %last = vector.scan <{kind}>, %0, %1 {options} : {shaped(x)}, {shaped(start)}"
        batch.add(body, [x, start], function.accumulate(terms, axes[0], dtype="i4"))
    batch.check()


@pytest.mark.parametrize("dtype", ["i4", "f4"])
def test_contractions(batch, dtype):
    for formula in ["02,21->01", "20,12->10", "01,1->0", "0,01->1", "013,032->012", "01,10->", "0,0->"]:
        sides = [[int(digit) for digit in side] for side in formula.replace("->", ",").split(",")]
        sizes = [random.randint(2, 4) for _ in set(sides[0] + sides[1])]
        lhs, rhs, start = (integers([sizes[at] for at in side], dtype) for side in sides)
        mask, loops = integers(sizes) > -4, list(range(len(sizes)))
        expected = (start + np.einsum(lhs, sides[0], rhs, sides[1], mask, loops, sides[2])).astype(dtype)
        maps = ", ".join(affine_map(len(sizes), side) for side in sides)
        kinds = ", ".join('"parallel"' if at in sides[2] else '"reduction"' for at in loops)
        total = shaped(start) if start.ndim else ELEMENTS[start.dtype.name]
        body = f"""%start = vector.extract %2[] : {total} from {shaped(start)}
            %sum = vector.mask %3 {{ vector.contract {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
                %0, %1, %start : {shaped(lhs)}, {shaped(rhs)} into {total} }} : {shaped(mask)} -> {total}
            %r = vector.broadcast %sum : {total} to {shaped(start)}"""
        batch.add(body, [lhs, rhs, start, mask], expected)
    batch.check()


def test_transfers(batch):
    for _ in range(40):
        buffer = integers([3, 4, 5])
        buffer = random.choice([buffer, buffer[::-1, :, ::2], buffer.T])
        shape, corner = some_shape(), [random.randrange(size) for size in buffer.shape]
        followed = random.sample(range(3), len(shape))
        reads = random.random() < 0.6
        if reads and len(shape) > 1 and random.random() < 0.4:
            followed[random.randrange(len(shape))] = None
        order = sorted((at for at in range(len(shape)) if followed[at] is not None), key=followed.__getitem__)
        mask, masked = integers([shape[at] for at in order]) > -4, random.random() < 0.5
        value, after = np.full(shape, 99, "i4") if reads else integers(shape), buffer.copy()
        for place in np.ndindex(*shape):
            there = list(corner)
            for at in order:
                there[followed[at]] += place[at]
            if all(map(operator.lt, there, buffer.shape)) and (not masked or mask[tuple(place[at] for at in order)]):
                if reads:
                    value[place] = buffer[tuple(there)]
                else:
                    after[tuple(there)] = value[place]
        fits = [at is None or corner[at] + size <= buffer.shape[at] for at, size in zip(followed, shape, strict=True)]
        options = f"{{in_bounds = {str(fits).lower()}, permutation_map = {affine_map(3, followed)}}}"
        where, rest = f"%m[{', '.join(f'%c{at}' for at in corner)}]", f"{', %1' * masked} {options}"
        if reads:
            body = f"%pad = arith.constant 99 : i32 %r = vector.transfer_read {where}, %pad{rest} : MEMREF, TYPE"
        else:
            body = f"vector.transfer_write %0, {where}{rest} : TYPE, MEMREF %r = arith.ori %0, %0 : TYPE"
        batch.add(body.replace("TYPE", shaped(value)), [value * (not reads), mask], value, buffer, after)
    batch.check()
