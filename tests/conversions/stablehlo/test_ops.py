"""The ops that JAX does not emit, custom calls, and the boundary of a function, against NumPy."""

import ml_dtypes
import numpy as np
import pytest

import brogue
from brogue.targets.cpu import compile_object, load_object

RANDOM = np.random.default_rng(0)


def compiled(text, **options):
    return brogue.jit(brogue.parse(text), opt_level=0, **options).main


def test_tuples_are_flattened_and_tokens_dropped():
    main = compiled("""
    !pair = tuple<tensor<ui8>, tuple<tensor<2xbf16>, !stablehlo.token>>
    func.func private @double(%x: tensor<ui8>) -> tensor<ui8> {
      %0 = stablehlo.add %x, %x : tensor<ui8>
      return %0 : tensor<ui8>
    }
    func.func @main(%start: !pair, %token: !stablehlo.token) -> (!stablehlo.token, !pair) {
      %n = stablehlo.get_tuple_element %start[0] : (!pair) -> tensor<ui8>
      %rest = stablehlo.get_tuple_element %start[1] : (!pair) -> tuple<tensor<2xbf16>, !stablehlo.token>
      %loop:2 = stablehlo.while(%i = %n, %t = %token) : tensor<ui8>, !stablehlo.token cond {
        %limit = stablehlo.constant dense<130> : tensor<ui8>
        %more = stablehlo.compare LT, %i, %limit : (tensor<ui8>, tensor<ui8>) -> tensor<i1>
        stablehlo.return %more : tensor<i1>
      } do {
        %twice = stablehlo.composite "my.double" %i {decomposition = @double} : (tensor<ui8>) -> tensor<ui8>
        %next = stablehlo.create_token : !stablehlo.token
        stablehlo.return %twice, %next : tensor<ui8>, !stablehlo.token
      }
      %end = stablehlo.tuple %loop#0, %rest : !pair
      %later = stablehlo.after_all %loop#1 : !stablehlo.token
      return %later, %end : !stablehlo.token, !pair
    }""")
    count, numbers = main(np.uint8(3), np.array([1.5, -2], ml_dtypes.bfloat16))
    assert (count.dtype, count) == (np.uint8, 192)
    assert (numbers.dtype, numbers.tolist()) == (ml_dtypes.bfloat16, [1.5, -2])


def test_batch_norms():
    main = compiled("""
    !all = tensor<4x3x2xf64>
    !one = tensor<3xf64>
    func.func @main(%x: !all, %scale: !one, %offset: !one, %grad: !all) -> (!all, !all, !all, !one, !one) {
      %y, %mean, %variance = "stablehlo.batch_norm_training"(%x, %scale, %offset)
        {epsilon = 0.5 : f32, feature_index = 1} : (!all, !one, !one) -> (!all, !one, !one)
      %z = "stablehlo.batch_norm_inference"(%x, %scale, %offset, %mean, %variance)
        {epsilon = 0.5 : f32, feature_index = 1} : (!all, !one, !one, !one, !one) -> !all
      %g:3 = "stablehlo.batch_norm_grad"(%x, %scale, %mean, %variance, %grad)
        {epsilon = 0.5 : f32, feature_index = 1} : (!all, !one, !one, !one, !all) -> (!all, !one, !one)
      return %y, %z, %g#0, %g#1, %g#2 : !all, !all, !all, !one, !one
    }""")

    def normalize(x, scale, offset):
        unit = (x - x.mean((0, 2), keepdims=True)) / np.sqrt(x.var((0, 2), keepdims=True) + 0.5)
        return unit * scale[:, None] + offset[:, None]

    given, grad = [RANDOM.random(shape) for shape in [(4, 3, 2), 3, 3]], RANDOM.random((4, 3, 2))
    trained, inferred, *gradients = main(*given, grad)
    assert np.allclose(trained, normalize(*given)) and np.allclose(inferred, trained)
    steps = [RANDOM.random(each.shape) * 1e-7 for each in given]
    change = ((normalize(*map(np.add, given, steps)) - trained) * grad).sum()
    assert sum((each * step).sum() for each, step in zip(gradients, steps, strict=True)) == pytest.approx(change, 1e-5)


def test_reversed_windows_maps_and_other_dialects():
    main = compiled("""
    func.func @main(%x: tensor<1x1x4xi32>, %k: tensor<1x1x2xi32>) -> (tensor<1x1x3xi32>, tensor<i32>) {
      %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {reverse = [true]}
        {batch_group_count = 1, feature_group_count = 1} : (tensor<1x1x4xi32>, tensor<1x1x2xi32>) -> tensor<1x1x3xi32>
      %two = stablehlo.constant dense<2> : tensor<i32>
      %1 = "stablehlo.map"(%0) ({
      ^bb0(%a: tensor<i32>):
        %power = stablehlo.power %a, %two : tensor<i32>
        stablehlo.return %power : tensor<i32>
      }) {dimensions = array<i64: 0, 1, 2>} : (tensor<1x1x3xi32>) -> tensor<1x1x3xi32>
      %four = arith.addi %two, %two : tensor<i32>
      %true = stablehlo.constant dense<true> : tensor<i1>
      %2 = "stablehlo.if"(%true) ({
        %eight = arith.muli %four, %two : tensor<i32>
        stablehlo.return %eight : tensor<i32>
      }, {
        stablehlo.return %two : tensor<i32>
      }) : (tensor<i1>) -> tensor<i32>
      return %1, %2 : tensor<1x1x3xi32>, tensor<i32>
    }""")
    squares, eight = main(np.array([[[1, 2, 3, 4]]], np.int32), np.array([[[1, 10]]], np.int32))
    assert squares.ravel().tolist() == [12**2, 23**2, 34**2] and eight == 8


def test_scan_stacks_its_outputs():
    main = compiled("""
    func.func @main(%x: tensor<2x3xi32>, %start: tensor<2xi32>) -> (tensor<2x3xi32>, tensor<2xi32>) {
      %0:2 = chlo.scan(%x) inits (%start) dimension=1 attributes {is_reverse = true} {
      ^bb0(%column: tensor<2xi32>, %total: tensor<2xi32>):
        %sum = stablehlo.add %column, %total : tensor<2xi32>
        stablehlo.return %total, %sum : tensor<2xi32>, tensor<2xi32>
      } : (tensor<2x3xi32>, tensor<2xi32>) -> (tensor<2x3xi32>, tensor<2xi32>)
      return %0#0, %0#1 : tensor<2x3xi32>, tensor<2xi32>
    }""")
    before, totals = main(np.arange(6, dtype=np.int32).reshape(2, 3), np.array([10, 20], np.int32))
    assert before.tolist() == [[13, 12, 10], [29, 25, 20]] and totals.tolist() == [13, 32]


def test_a_long_running_sum_keeps_its_small_terms():
    main = compiled("""
    func.func @main(%x: tensor<20000xf32>, %zero: tensor<f32>) -> tensor<20000xf32> {
      %0 = "stablehlo.reduce_window"(%x, %zero) ({
      ^bb0(%a: tensor<f32>, %b: tensor<f32>):
        %sum = stablehlo.add %a, %b : tensor<f32>
        stablehlo.return %sum : tensor<f32>
      }) {padding = dense<[[19999, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 20000>}
        : (tensor<20000xf32>, tensor<f32>) -> tensor<20000xf32>
      return %0 : tensor<20000xf32>
    }""")
    assert main(np.array([2**24, *[1] * 19999], np.float32), np.float32(0))[-2] == 2**24 + 19998


def test_rng_draws_anew_at_each_call():
    main = compiled("""
    func.func @main(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<4000xf32>, tensor<4000xf32>, tensor<4000xi8>) {
      %shape = stablehlo.constant dense<4000> : tensor<1xi64>
      %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM
        : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4000xf32>
      %1 = stablehlo.rng %a, %b, %shape, distribution = NORMAL
        : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4000xf32>
      %low = stablehlo.constant dense<-100> : tensor<i8>
      %high = stablehlo.constant dense<100> : tensor<i8>
      %2 = stablehlo.rng %low, %high, %shape, distribution = UNIFORM
        : (tensor<i8>, tensor<i8>, tensor<1xi64>) -> tensor<4000xi8>
      return %0, %1, %2 : tensor<4000xf32>, tensor<4000xf32>, tensor<4000xi8>
    }""")
    uniform, normal, whole = main(np.float32(1), np.float32(3))
    assert 1 <= uniform.min() < 1.01 and 2.99 < uniform.max() < 3
    assert (normal.mean(), normal.std()) == pytest.approx((1, 3), abs=0.15)
    assert set(whole.tolist()) == set(range(-100, 100))
    assert not np.array_equal(main(np.float32(1), np.float32(3))[0], uniform)


CUSTOM = """func.func @main(%x: tensor<2x3xui8>) -> (tensor<3xf32>, tensor<ui8>) {
  %0:2 = stablehlo.custom_call @free(%x) {api_version = 4 : i32, backend_config = {by = 0.5 : f32}}
    : (tensor<2x3xui8>) -> (tensor<3xf32>, tensor<ui8>)
  return %0#0, %0#1 : tensor<3xf32>, tensor<ui8>
}"""
BYTES = np.array([[1, 2, 3], [4, 5, 200]], np.uint8)


def test_a_custom_call_is_a_python_function():
    def function(x, by):
        return (x.sum(0) * by).astype(np.float32), x.max()

    stored = compile_object(brogue.parse(CUSTOM))
    sums, most = load_object(stored, symbols={"free": function}).main(BYTES)
    assert sums.tolist() == [2.5, 3.5, 101.5] and most == 200


def test_a_missing_custom_call_is_not_looked_for_in_the_c_library():
    with pytest.raises(brogue.Error, match="<string>:2:10: error: the custom call 'free' is not one that brogue has"):
        compiled(CUSTOM)


def test_a_custom_call_may_fail():
    with pytest.raises(brogue.Error, match=r"2:10: .* must return float32\[3\], uint8\[\], but .* uint8\[2, 3\]"):
        compiled(CUSTOM, symbols={"free": lambda x, by: x})(BYTES)
    with pytest.raises(ZeroDivisionError):
        compiled(CUSTOM, symbols={"free": lambda x, by: by / 0})(BYTES)
