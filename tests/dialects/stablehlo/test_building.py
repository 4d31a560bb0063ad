import numpy as np
import pytest

import brogue
from brogue.dialects import chlo, func, stablehlo
from brogue.types import BF16, F32, I1, I32, RankedTensorType


def tensor(*shape, element=F32):
    return RankedTensorType(shape, element)


def test_results_are_inferred():
    with brogue.building() as module:

        @func.define(tensor(2, 3), tensor(1, 8, 3))
        def main(x, signal):
            weights = stablehlo.Constant.build(np.ones((3, 5), np.float32))
            product = stablehlo.DotGeneral(x, weights, stablehlo.DotDimensionNumbers([], [], [1], [0]))
            layouts = stablehlo.ConvDimensionNumbers(0, 2, [1], 1, 2, [0], 0, 2, [1])
            kernel = stablehlo.BroadcastInDim.build(weights, [2, 3, 5], [1, 2])
            groups = {"feature_group_count": 1, "batch_group_count": 1}
            return [
                stablehlo.Select(stablehlo.Compare(product, 0, "LT"), 0, product),
                stablehlo.Reduce.build(stablehlo.Add, product, 0, [1]),
                stablehlo.Convolution(signal, kernel, layouts, window_strides=[2], padding=[(1, 1)], **groups),
                stablehlo.Pad(stablehlo.Transpose(x, [1, 0]), 0, [1, 0], [0, 0], [0, 2]),
                stablehlo.DynamicSlice(x, [1, 0], [1, 2]),
                stablehlo.Convert.build(stablehlo.Reshape.build(x, [6]), BF16),
                chlo.TopK(stablehlo.Clamp(0, x, 1), 2).indices,
            ]

    brogue.verify(module)
    floats = [tensor(2, 5), tensor(2), tensor(1, 5, 5), tensor(4, 4), tensor(1, 2)]
    assert list(main.output_types) == [*floats, tensor(6, element=BF16), tensor(2, 2, element=I32)]
    assert "applies stablehlo.add across dimensions = [1]" in str(module)


def test_regions_get_their_arguments():
    with brogue.building() as module:

        @func.define(tensor(4), tensor(element=I32))
        def main(x, count):
            loop = stablehlo.While([x, count])
            with loop.cond as (_, left):
                stablehlo.Return([stablehlo.Compare(left, 0, "GT")])
            with loop.body as (values, left):
                ordered = stablehlo.Sort([values])
                with ordered as (first, second):
                    stablehlo.Return([stablehlo.Compare(first, second, "LT")])
                stablehlo.Return([ordered, stablehlo.Subtract(left, 1)])
            return loop

    brogue.verify(module)
    assert list(main.output_types) == [tensor(4), tensor(element=I32)]


def test_operators_make_ops_of_the_dialect():
    block = brogue.Block([tensor(4)])
    builder, (x,) = brogue.Builder(block), block.arguments
    builder.dialect = "stablehlo"
    with builder:
        assert (-x * 2 / (x + x)).type is x.type
    names = [op.name.removeprefix("stablehlo.") for op in block]
    assert names == ["negate", "constant", "multiply", "add", "divide"]


def test_a_mistake_raises_where_it_is_made():
    with brogue.Block([tensor(2, 3), tensor(element=I1)]) as (x, flag):
        with pytest.raises(brogue.Error, match="contracting dimension sizes must match"):
            stablehlo.DotGeneral(x, x, stablehlo.DotDimensionNumbers([], [], [1], [0]))
        with pytest.raises(brogue.Error, match="needs `result_types`"):
            stablehlo.If(flag)


def test_quantization_must_be_kept():
    before, after = "tensor<2x!quant.uniform<i8:f32, 0.5>>", "tensor<1x2x!quant.uniform<i8:f32, 0.25>>"
    text = f"func.func @f(%x: {before}) {{ %0 = stablehlo.reshape %x : ({before}) -> {after}\n return }}"
    brogue.parse(text.replace("0.25", "0.5"))
    with pytest.raises(brogue.Error, match="same scales and zero points"):
        brogue.parse(text)


def test_a_loaded_dialect_takes_the_place_of_the_built_in_one(tmp_path):
    (tmp_path / "own.td").write_text(
        'include "mlir/IR/OpBase.td"\n'
        'def Own : Dialect { let name = "stablehlo"; }\n'
        'def NewOp : Op<Own, "brand_new"> { let assemblyFormat = "attr-dict"; }\n'
    )
    context = brogue.Context()
    brogue.load(tmp_path / "own.td", context=context)
    assert "stablehlo.brand_new" in str(brogue.parse("stablehlo.brand_new", context))
    with pytest.raises(brogue.Error, match="is unknown"):
        brogue.parse("stablehlo.brand_new")
