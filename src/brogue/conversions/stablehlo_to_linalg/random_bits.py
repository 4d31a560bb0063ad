"""Random numbers from the counter-based generators Threefry and Philox. The bits are those that XLA gives.

Both are described in Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import pi, prod
from typing import Final

from brogue.conversions.complex_to_standard.reals import call, choose, compare
from brogue.conversions.stablehlo_to_linalg.elements import (
    convert,
    holds,
    is_unsigned,
    narrow,
    resize,
    storage_type,
    widen,
)
from brogue.conversions.stablehlo_to_linalg.elementwise import apply, from_bits
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.stablehlo_to_linalg.movement import cut, reshape
from brogue.conversions.tensor_loops import generate, structured
from brogue.conversions.tensor_loops.loops import V, read, replaced
from brogue.conversions.tensor_loops.structured import counters, empty
from brogue.dialects import arith, memref, stablehlo, tensor
from brogue.ir.builder import Builder
from brogue.ir.elements import dense_splat
from brogue.ir.operands import as_value
from brogue.ir.types import F64, I64, FloatType, IntegerType, MemRefType, RankedTensorType, bit_width
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_ROTATIONS: Final = ((13, 15, 26, 6), (17, 29, 16, 24))
_KEY_PARITY: Final = 0x1BD11BDA
_MULTIPLIERS: Final = (0xD2511F53, 0xCD9E8D57)
_KEY_STEPS: Final = (0x9E3779B9, 0xBB67AE85)


def _halves(word: V) -> list[V]:
    return [resize(word, 32, True), resize(arith.ShRUI(word, 32).result, 32, True)]


def _whole(low: V, high: V) -> V:
    return resize(low, 64, True) | resize(high, 64, True) << 32


def _threefry(key: V, counter: V) -> list[V]:
    keys = _halves(key)
    keys.append(keys[0] ^ keys[1] ^ _KEY_PARITY)
    x, y = (half + own for half, own in zip(_halves(counter), keys, strict=False))
    for group in range(1, 6):
        for rotation in _ROTATIONS[(group - 1) % 2]:
            x += y
            y = (y << rotation | arith.ShRUI(y, 32 - rotation)) ^ x
        x, y = x + keys[group % 3], y + keys[(group + 1) % 3] + group
    return [x, y]


def _philox(key: V, low: V, high: V) -> list[V]:
    keys, words = _halves(key), _halves(low) + _halves(high)
    for _ in range(10):
        first, second = (_halves(resize(words[2 * at], 64, True) * _MULTIPLIERS[at]) for at in range(2))
        words = [second[1] ^ words[1] ^ keys[0], second[0], first[1] ^ words[3] ^ keys[1], first[0]]
        keys = [own + step for own, step in zip(keys, _KEY_STEPS, strict=True)]
    return words


def _advanced(low: V, high: V, steps: V | int) -> tuple[V, V]:
    """A counter of 128 bits."""
    later = low + steps
    return later, high + resize(holds("ult", later, low), 64, True)


def _blocks(shape: Sequence[int], axis: int, width: int, count: int, block_at: Callable[[V], list[V]]) -> V:
    """A block of `count` words for each place of `shape`, numbered in row-major order. They go along `axis`."""

    def body(*_: V) -> list[V]:
        words = block_at(arith.IndexCast.build(counters(1)[0], I64).result)
        return list(map(_whole, words[::2], words[1::2])) if width == 64 else words

    outputs = [(empty([prod(shape)], IntegerType(width)), [0]) for _ in range(count)]
    columns = [reshape(each, [*shape[: axis + 1], 1, *shape[axis + 1 :]]) for each in structured(1, [], outputs, body)]
    together = tensor.Concat.build(axis + 1, columns).result if count > 1 else columns[0]
    return reshape(together, replaced(shape, axis, shape[axis] * count))


def _threefry_bits(state: list[V], shape: Sequence[int], width: int) -> tuple[list[V], V]:
    """Two words of 32 bits lie side by side along the first axis of even size, or else the longest."""
    count = 64 // width
    axis = next((at for at, size in enumerate(shape) if size % 2 == 0), shape.index(max(shape)))
    places = replaced(shape, axis, -(-shape[axis] // count))
    bits = _blocks(places, axis, width, count, lambda at: _threefry(state[0], state[1] + at))
    return [state[0], state[1] + prod(places), *state[2:]], cut(bits, [0] * len(shape), shape)


def _philox_bits(state: list[V], shape: Sequence[int], width: int) -> tuple[list[V], V]:
    """In a state of two words, the key is the high half of the counter too."""
    count, low, high = 128 // width, state[1], state[2 % len(state)]
    blocks = -(-prod(shape) // count)
    bits = _blocks([blocks], 0, width, count, lambda at: _philox(state[0], *_advanced(low, high, at)))
    return [state[0], *_advanced(low, high, blocks)][: len(state)], reshape(cut(bits, [0], [prod(shape)]), shape)


@lowers(RULES, stablehlo.RngBitGenerator)
def _bit_generator(op: stablehlo.RngBitGenerator, lowering: TensorLowering) -> tuple[V, V]:
    given, output = lowering.tensor(op.initial_state), op.results[1]
    shape, element = output.type.shape, element_of(output)
    if element_of(given) is not I64 or tuple(given.type.shape) not in ((2,), (3,)):
        raise lowering.refuse("its state must be two or three integers of 64 bits")
    if 0 in shape:
        return given, empty(shape, storage_type(element))
    generator = _threefry_bits if op.rng_algorithm == "THREE_FRY" else _philox_bits
    words = [read(given, [at]) for at in range(given.type.shape[0])]
    state, bits = generator(words, list(shape) or [1], max(bit_width(element), 32))
    numbers = apply(lambda word: from_bits(word, element), [reshape(bits, shape)], element)
    return tensor.FromElements.build(state).result, numbers


def _fresh_key(lowering: TensorLowering) -> V:
    """Another one each time that the code gets here."""
    type = MemRefType([], I64)
    name = lowering.new_symbol("rng_state")
    with Builder(lowering.module.regions[0].entry):
        zero = dense_splat(RankedTensorType([], I64), 0)
        memref.Global(sym_name=name, sym_visibility="private", type=type, initial_value=zero)
    state = memref.GetGlobal(name, result_types=[type])
    calls = memref.AtomicRMW("addi", as_value(1, I64), state, []).result
    return calls + (int(name.rpartition(".")[2]) << 48)


def _fraction(bits: V) -> V:
    """From 0 up to, but not including, 1."""
    return arith.UIToFP.build(arith.ShRUI(bits, 11), F64) * 2.0**-53


@lowers(RULES, stablehlo.Rng)
def _rng(op: stablehlo.Rng, lowering: TensorLowering) -> V:
    shape, element = op.result.type.shape, element_of(op.result)
    a, b, key = lowering.get(op.a), lowering.get(op.b), _fresh_key(lowering)

    def draw(place: list[V]) -> V:
        words = _philox(key, arith.IndexCast.build(place[0], I64).result, as_value(0, I64))
        first, second = _whole(*words[:2]), _whole(*words[2:])
        if not isinstance(element, FloatType):
            span = resize(b, 64, is_unsigned(element)) - resize(a, 64, is_unsigned(element))
            offset = resize(arith.MulUIExtended(first, span).results[1], bit_width(element), True)
            return arith.AddI(offset, a).result
        x, y = convert(a, element, F64), convert(b, element, F64)
        if op.rng_distribution == "NORMAL":  # by Box and Muller
            radius = call("sqrt", call("log", 1.0 - _fraction(first)) * -2.0)
            return narrow(x + y * radius * call("cos", _fraction(second) * (2 * pi)), element)
        found = narrow(x + (y - x) * _fraction(first), element)
        return choose(compare("olt", widen(found, element), widen(b, element)), found, a)

    return reshape(generate([prod(shape)], storage_type(element), draw), shape)
