"""Quantizing rounds half to even and clamps, with the scale and zero point that each element has."""

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes

ON_BUFFERS = (
    "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},"
    "convert-linalg-to-loops,lower-affine"
)
VALUES = np.array([[-1000, -0.75, 0.25, 0.75], [1.25, 3.0, 1e30, -np.inf]], np.float32)


def test_scalars_compile_as_they_are():
    code = brogue.jit(
        brogue.parse("""
        !q = !quant.uniform<i32<-5:2147483647>:f32, 0.5:3>
        func.func @f(%x: f32) -> (!q, f32) {
          %q = quant.qcast %x : f32 to !q
          %y = quant.dcast %q : !q to f32
          return %q, %y : !q, f32
        }""")
    )
    assert [code.f(x) for x in (0.75, 1.25, -100, 1e20)] == [(5, 1), (5, 1), (-5, -4), (2**31 - 1, 2**30)]


@pytest.mark.parametrize("passes", ["lower-dialects", "lower-quant-ops,strip-func-quant-types,canonicalize"])
@pytest.mark.parametrize(
    ("parameters", "scales", "zero_points"),
    [
        (", 0.5:128", 0.5, 128),
        (":0, {0.5:1, 2.0:200}", [[0.5], [2]], [[1], [200]]),
        (":{1:2}, {{0.5:200, 0.25:7}}", [0.5, 0.5, 0.25, 0.25], [200, 200, 7, 7]),
    ],
)
def test_tensors(passes, parameters, scales, zero_points):
    module = brogue.parse(f"""
        !q = tensor<?x4x!quant.uniform<u8:f32{parameters}>>
        func.func @f(%x: tensor<?x4xf32>) -> (!q, tensor<?x4xf32>) {{
          %q = quant.qcast %x : tensor<?x4xf32> to !q
          %y = quant.dcast %q : !q to tensor<?x4xf32>
          return %q, %y : !q, tensor<?x4xf32>
        }}""")
    run_passes(module, passes)
    assert "quant." not in str(module)
    run_passes(module, ON_BUFFERS)
    stored, restored = brogue.jit(module).f(VALUES)
    expected = np.clip(np.rint(VALUES / np.array(scales)) + zero_points, 0, 255)
    assert stored.view(np.uint8).tolist() == expected.tolist()
    assert restored.tolist() == ((expected - zero_points) * scales).tolist()


def test_a_type_without_a_scale_is_refused():
    module = brogue.parse("""
        func.func @f(%x: f32) -> !quant.any<i8:f32> {
          %q = quant.qcast %x : f32 to !quant.any<i8:f32>
          return %q : !quant.any<i8:f32>
        }""")
    with pytest.raises(brogue.Error, match="only a uniform type"):
        run_passes(module, "lower-quant-ops")
