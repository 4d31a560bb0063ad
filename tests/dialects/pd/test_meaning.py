"""Fusion and specialization keep what a model computes."""

import ast
import gc
import random
import weakref
from pathlib import Path

import numpy as np
import pytest

import brogue
from brogue.arrays import resource_from_numpy
from brogue.dialects import func, pd
from brogue.dialects.pd.specialize import specialize
from brogue.ods.generators.stubs import python_stubs
from brogue.passes import run_passes
from brogue.types import DYNAMIC, F32, FunctionType, RankedTensorType
from pd_reference import evaluate, relative_error

SIZE = 3  # of every dimension, so that a rule which mistakes the axis still gives valid IR


def random_model(chance, rank):
    """A graph of layers and of what may follow them, which often shares its values and its weights."""
    numbers = np.random.default_rng(chance.getrandbits(32))
    body = brogue.Block([RankedTensorType([chance.choice([DYNAMIC, SIZE])] + [SIZE] * (rank - 1), F32)])
    known = {}

    def weight(*shape, low=-1):
        if (shape, low) not in known or chance.random() < 0.7:
            array = numbers.uniform(low, 1, shape).astype("float32")
            known[shape, low] = body.append(pd.Constant(resource_from_numpy("w", array))).result
        return known[shape, low]

    def flip():
        return chance.random() < 0.3

    def layer(x):
        bias = weight(SIZE) if flip() else None
        if rank == 4 and not flip():
            groups = chance.choice([1, SIZE])
            return pd.Conv2d(x, weight(SIZE, SIZE // groups, 3, 3), bias, paddings=[1] * 4, groups=groups)
        if flip():
            return pd.Fc(x, weight(SIZE, SIZE), bias, rank - 1, "tanh" if flip() else None)
        operands = [x, weight(SIZE, SIZE)][:: -1 if flip() else 1]
        return pd.Matmul(*operands, flip(), flip(), -1.5 if flip() else 1.0)

    def binary(x):
        shape = [SIZE if flip() else 1 for _ in range(chance.randint(0, rank))]
        operands = [x, weight(*shape)][:: -1 if flip() else 1]
        kind = chance.choice([pd.ElementwiseAdd, pd.ElementwiseSub, pd.ElementwiseMul, pd.ElementwiseMax])
        return kind(*operands, chance.randint(-1, rank - len(shape)))

    activations = [
        *(pd.Relu, pd.Relu6, pd.Sigmoid, pd.Tanh, pd.Swish, pd.HardSwish),
        lambda x: pd.Gelu(x, flip()),
        lambda x: pd.LeakyRelu(x, 0.3),
        lambda x: pd.HardSigmoid(x, 0.2, 0.6),
    ]
    followers = [
        binary,
        binary,
        lambda x: chance.choice(activations)(x),
        lambda x: pd.BatchNorm(x, weight(SIZE), weight(SIZE), weight(SIZE), weight(SIZE, low=0.1), 0.1),
        lambda x: pd.Scale(x, chance.choice([1, -2]), chance.choice([0, 0.5])),
        lambda x: pd.Dropout(x, 0.25, chance.choice(["upscale_in_train", "downgrade_in_infer"])),
    ]
    values = list(body.arguments)
    for _ in range(2):
        values.append(body.append(layer(chance.choice(values[-2:]))).result)
        for _ in range(chance.randint(1, 3)):
            values.append(body.append(chance.choice(followers)(values[-1])).result)
    body.append(func.Return([values[-1], *chance.sample(values, flip())]))
    module = brogue.parse("module {}")
    type = FunctionType(body.argument_types, body.terminator.operand_types)
    module.body.entry.append(func.Func("main", type, regions=[brogue.Region([body])]))
    brogue.verify(module)
    return module, numbers.standard_normal([SIZE] * rank, "float32")


def test_fusion_keeps_the_meaning():
    chance, merged = random.Random(0), 0
    for _ in range(300):
        module, x = random_model(chance, chance.choice([2, 3, 4, 4]))
        original = module.clone()
        run_passes(module, "pd-fuse")
        merged += len(list(original.walk(pd.BatchNorm))) - len(list(module.walk(pd.BatchNorm)))
        if chance.random() < 0.3:
            specialize(module, [x.shape])
        for actual, expected in zip(evaluate(module, x), evaluate(original, x), strict=True):
            assert relative_error(actual, expected) < 1e-4, f"{original}\n{module}"
    assert merged > 30


DYNAMIC_MODEL = """
func.func @main(%0: tensor<?x1x?x4xf32>, %n: tensor<1xi64>) -> tensor<?x?xf32> {
  %x = pd.feed "x" %0 : tensor<?x1x?x4xf32>
  %1 = pd.pool2d %x {pooling_type = "avg", ksize = array<i64: 2, 3>, padding_algorithm = "SAME"}
    : (tensor<?x1x?x4xf32>) -> tensor<?x1x?x4xf32>
  %2 = pd.reduce_sum %1 {dim = array<i64: -1, 1>} : (tensor<?x1x?x4xf32>) -> tensor<?x?xf32>
  %3 = pd.shape %2 : (tensor<?x?xf32>) -> tensor<2xi64>
  %bounds = pd.scale %3 {scale = -1.0 : f32, bias = 1.0 : f32} : tensor<2xi64>
  %4 = pd.slice %2, %bounds {axes = array<i64: -1>} : (tensor<?x?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  %5 = pd.reshape2 %4 {shape = array<i64: 2, -1>} : (tensor<?x?xf32>) -> tensor<2x?xf32>
  %6 = pd.flatten_contiguous_range %5 {start_axis = 0, stop_axis = 0} : (tensor<2x?xf32>) -> tensor<?x?xf32>
  return %6 : tensor<?x?xf32>
}"""


def test_specialize_makes_everything_explicit():
    module, inputs = brogue.parse(DYNAMIC_MODEL), [np.arange(72, dtype="float32").reshape(6, 1, 3, 4), np.array([1])]
    [expected] = evaluate(module, *inputs)
    specialize(module, [each.shape for each in inputs])
    text = str(module)
    assert "paddings = array<i64: 0, 1, 1, 1>" in text and "dim = array<i64: 1, 3>" in text
    assert "{axes = array<i64: 1>, ends = array<i64: 1>, starts = array<i64: 0>}" in text
    assert not any(word in text for word in ("?", "SAME", "pd.shape", "pd.flatten"))
    assert expected.shape == (2, 3) and np.array_equal(evaluate(module, *inputs)[0], expected)


@pytest.mark.parametrize(
    ("change", "shapes", "message"),
    [
        ((), [(6, 1, 3, 4)], "the model takes 2 inputs, but got 1"),
        ((), [(6, 1, 3, 5), (1,)], "the input 'x' must have the shape [?, 1, ?, 4], but got [6, 1, 3, 5]"),
        ((), [(5, 1, 3, 4), (1,)], "cannot reshape [5, 1] to [2, -1]"),
        (
            ("pd.shape %2 : (tensor<?x?xf32>)", "pd.concat %n, %n {axis = 0} : (tensor<1xi64>, tensor<1xi64>)"),
            [(6, 1, 3, 4), (1,)],
            "'pd.slice' op has a shape that depends on more than the shapes of the model's inputs",
        ),
    ],
)
def test_specialize_refuses(change, shapes, message):
    with pytest.raises(brogue.Error) as caught:
        specialize(brogue.parse(DYNAMIC_MODEL.replace(*change) if change else DYNAMIC_MODEL), shapes)
    assert message in caught.value.message


def test_weights_are_freed_with_their_module():
    array = np.ones((SIZE, SIZE), "float32")
    module, alive = brogue.parse("module {}"), weakref.ref(array)
    module.body.entry.append(pd.Constant(resource_from_numpy("w", array)))
    brogue.verify(module)
    assert "dense_resource<w>" in str(module)
    del module, array
    gc.collect()
    assert alive() is None


def test_every_op_is_public():
    names = sorted(pd.DIALECT.op_names)
    assert sorted(getattr(pd, each).SPEC.name for each in pd.__all__ if each != "DIALECT") == names


def test_the_stubs_are_current():
    stored = Path(pd.__file__).with_name("ops.pyi").read_text(encoding="utf-8")
    is_current = ast.dump(ast.parse(stored)) == ast.dump(ast.parse(python_stubs([pd.DIALECT])))
    assert is_current, "run `brogue tblgen pd --gen-python-stubs -o src/brogue/dialects/pd/ops.pyi`, then `ruff format`"
