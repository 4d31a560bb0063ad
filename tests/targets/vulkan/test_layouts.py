"""Ranges, strides and offsets are those of the Vulkan specification."""

import numpy as np
import pytest

import brogue
from brogue.dialects import spirv
from brogue.dialects.spirv.layout import laid_out
from brogue.targets.spirv import deserialize
from brogue.types import F32, VectorType

OUT = "layout(binding = 1) buffer Out { float o; };"


def result(device, shader, array=None, **options):
    out = np.zeros(1, np.float32)
    device.run(shader, [out] if array is None else [array, out], 1, **options)
    return out[0]


@pytest.mark.parametrize(("type", "dtype"), [("uint8_t", "u1"), ("float16_t", "f2"), ("float", "f4"), ("double", "f8")])
def test_the_length_of_a_runtime_array(device, glsl, type, dtype):
    shader = glsl(f"layout(binding = 0) buffer In {{ {type} a[]; }}; {OUT} void main() {{ o = a.length(); }}")
    for count in (1, 2, 5) if dtype == "u1" else (0, 1, 5):
        assert result(device, shader, np.broadcast_to(np.ones(1, dtype), count)) == count
    if dtype == "u1":
        with pytest.raises(brogue.Error, match="cannot bind less than one byte"):
            result(device, shader, np.ones(0, dtype))


@pytest.mark.parametrize(
    ("layout", "member", "read", "count", "at"),
    [
        ("std140", "mat2 m", "m[1][1]", 8, 5),
        ("std430", "mat3 m", "m[2][2]", 12, 10),
        ("scalar", "mat3 m", "m[2][2]", 9, 8),
        ("std140, row_major", "mat2x4 m", "m[1][3]", 16, 13),
        ("std430, row_major", "mat4x2 m", "m[3][0]", 8, 3),
        ("std140", "mat2 m[2]", "m[1][1][1]", 16, 13),
        ("std140", "float x; mat2 m", "m[1][0]", 12, 8),
        ("std140", "float x[3]", "x[2]", 12, 8),
    ],
)
def test_matrices_and_arrays(device, glsl, layout, member, read, count, at):
    kind = "uniform" if "140" in layout else "buffer"
    shader = glsl(f"layout({layout}, binding = 0) {kind} In {{ {member}; }}; {OUT} void main() {{ o = {read}; }}")
    assert result(device, shader, np.arange(count, dtype=np.float32)) == at
    with pytest.raises(brogue.Error, match=f"takes {4 * count} bytes"):
        result(device, shader, np.arange(count - 4, dtype=np.float32))


@pytest.mark.parametrize("order", ["row_major", "column_major"])
def test_a_pushed_matrix_is_given_by_columns(device, glsl, order):
    block = f"layout(push_constant, {order}) uniform P {{ layout(offset = 8) float x; mat2x3 m; vec3 v[2]; }};"
    shader = glsl(f"{block} {OUT} void main() {{ o = x + 10 * m[0][2] + 100 * m[1][0] + 1000 * v[1].x; }}")
    assert result(device, shader, push_constants=list(range(1, 14))) == 1 + 40 + 500 + 11_000


def test_two_views_of_one_buffer(device, glsl):
    views = "layout(binding = 0) buffer A { float16_t a[]; }; layout(binding = 0) buffer B { uint b[]; };"
    shader = glsl(f"{views} {OUT} void main() {{ o = float(a[2]) + float(b[0]); }}")
    assert result(device, shader, np.float16([0, 0, 3])) == 3
    with pytest.raises(brogue.Error, match="must have the dtype"):
        result(device, shader, np.ones(4))


def test_rows_that_lack_their_padding(device, glsl):
    shader = glsl(f"layout(binding = 0) buffer In {{ vec3 a[]; }}; {OUT} void main() {{ o = a[1].x; }}")
    assert result(device, shader, np.arange(12, dtype=np.float32).reshape(3, 4)) == 4
    for array in (np.zeros((4, 3), np.float32), np.zeros(4, "f4,f4,f4")):
        with pytest.raises(brogue.Error, match="padded to 16 bytes, but the array's have 12"):
            result(device, shader, array)


def test_a_block_needs_a_layout(device, glsl):
    text = str(deserialize(glsl(f"layout(binding = 0) buffer In {{ mat3 m; }}; {OUT} void main() {{ o = m[1][1]; }}")))
    with pytest.raises(brogue.Error, match=r"'!spirv\.matrix.* needs a layout"):
        result(device, brogue.parse(text.replace(", MatrixStride=16", "")), np.zeros(12, np.float32))
    block, _, _ = laid_out(spirv.StructType([spirv.MatrixType(VectorType([3], F32), 3)]))
    assert "[0, ColMajor, MatrixStride=16]" in str(block)
