import numpy as np
import pytest

import brogue
from brogue.targets.vulkan import Sampler

SAMPLING = """
layout(binding = 0) uniform sampler2D joined;
layout(binding = 1) uniform texture2D alone[2];
layout(binding = 2) uniform sampler how;
layout(binding = 3) buffer Out { float results[]; };
void main() {
  vec2 at = vec2(results[gl_WorkGroupID.x], 0.5);
  results[gl_WorkGroupID.x] = textureLod(joined, at, 0).r + textureLod(sampler2D(alone[1], how), at, 0).r;
}"""
INVERT = """
layout(binding = 0, rgba8) uniform image2D source;
layout(binding = 1, rgba8) uniform image2D target;
layout(binding = 2, r32ui) uniform uimage1D count;
void main() {
  ivec2 at = ivec2(gl_WorkGroupID.xy);
  imageStore(target, at, 1 - imageLoad(source, at));
  imageAtomicAdd(count, 0, 1u);
}"""


def test_filters_and_addresses(device, glsl):
    shader, row, zeros = glsl(SAMPLING), np.array([[2, 4]], np.float16), np.zeros((1, 1), np.float16)
    for sampler, wanted in [
        (Sampler(), [2, 4, 4]),
        (Sampler("linear"), [2.5, 4, 4]),
        (Sampler(address="repeat"), [2, 2, 4]),
        (Sampler(address="mirror"), [2, 4, 2]),
        (Sampler(address="zero"), [2, 0, 0]),
    ]:
        for images in (
            [(row, sampler), [row, zeros], Sampler()],
            [(zeros, Sampler()), [zeros, device.image(row, "r16f")], sampler],
        ):
            results = np.array([0.375, 1.25, 1.75], np.float32)
            device.run(shader, [*images, results], 3)
            assert results.tolist() == wanted


def test_storage_images_from_arrays_and_on_the_device(device, glsl):
    shader, pixels = glsl(INVERT), np.arange(24, dtype=np.uint8).reshape(2, 3, 4)
    pixels.flags.writeable = False  # the shader only reads it
    between, back, count = device.image(0 * pixels, "rgba8"), 0 * pixels, np.zeros(1, np.uint32)
    device.run(shader, {"source": pixels, "target": between, "count": count}, (3, 2))
    device.run(shader, [between, back, count], (3, 2))
    assert np.array_equal(between.read(), 255 - pixels) and np.array_equal(back, pixels) and count[0] == 12


@pytest.mark.parametrize(
    ("type", "shape", "dtype", "at", "index"),
    [
        ("isampler1DArray", (3, 5, 2), "int16", "vec2(0.9, 1)", (1, 4, 0)),
        ("usampler2DArray", (2, 3, 4), "uint8", "vec3(0.9, 0.5, 1)", (1, 1, 3)),
        ("sampler3D", (2, 3, 5, 4), "float32", "vec3(0.9, 0.1, 0.9)", (1, 0, 4, 0)),
        ("samplerCube", (6, 1, 1), "float32", "vec3(0, -1, 0)", (3, 0, 0)),
        ("samplerCubeArray", (2, 6, 1, 1), "float32", "vec4(0, 0, 1, 1)", (1, 4, 0, 0)),
    ],
)
def test_kinds(device, glsl, type, shape, dtype, at, index):
    shader = glsl(f"""layout(binding = 0) uniform {type} image; layout(binding = 1) buffer Out {{ float result; }};
                      void main() {{ result = textureLod(image, {at}, 0).r; }}""")
    texels, result = np.arange(np.prod(shape), dtype=dtype).reshape(shape), np.zeros(1, np.float32)
    device.run(shader, [(texels, Sampler()), result], 1)
    assert result[0] == texels[index]


def test_mistakes_with_images(device, glsl):
    invert, sampling = glsl(INVERT), glsl(SAMPLING)
    pixels, count, row = np.zeros((1, 1, 4), np.uint8), np.zeros(1, np.uint32), np.zeros((1, 2), np.float32)
    pair, integers = (row, Sampler()), device.image(row.astype("int32"), "r32i")
    unsigned = glsl(SAMPLING.replace("sampler2D joined", "usampler2D joined"))
    for shader, given, message in [
        (invert, [pixels, pixels, count], "overlaps"),
        (invert, [row, pixels, count], "needs the dtype uint8, not float32"),
        (invert, [pixels[..., :3], pixels, count], r"needs the shape \(height, width, 4\)"),
        (invert, [pixels[:0], pixels, count], "no size of 0"),
        (invert, [np.zeros((1, 1 << 17, 4), np.uint8), pixels, count], "the width of .* is 131072, but"),
        (invert, [device.buffer(pixels), pixels, count], "must be an `Image` or a NumPy array, not Buffer"),
        (invert, [integers, pixels, count], "must have the format rgba8, not r32i"),
        (invert, [device.image(pixels, "rgba8", "1d_array"), pixels, count], "of the kind 2d, not 1d_array"),
        (sampling, [row, [row, row], Sampler(), row], "must be a pair of an image and a `Sampler`"),
        (sampling, [pair, [row], Sampler(), row], "takes a list of 2"),
        (sampling, [pair, [row, row], row, row], "must be a `Sampler`"),
        (sampling, [pair, [row, integers], Sampler(), row], "has texels of float, but the format r32i gives int"),
        (sampling, [pair, [row, np.ones((1, 1))], Sampler(), row], "not 1 of float64"),
        (sampling, [pair, [row, row], Sampler(), integers], "must be a `Buffer` or a NumPy array, not Image"),
        (glsl("layout(binding = 0) uniform sampler2DMS i; void main() { texelFetch(i, ivec2(0), 0); }"), [], "multis"),
    ]:
        with pytest.raises(brogue.Error, match=message):
            device.run(shader, given, 1)
    with pytest.raises(brogue.Error, match="no linear filter for the sampled image 'joined'"):
        device.run(unsigned, [(pixels, Sampler("linear")), [row, row], Sampler(), row.copy()], 1)
    with pytest.raises(brogue.Error, match="must be one of nearest, linear, not 'cubic'"):
        Sampler("cubic")
    with pytest.raises(brogue.Error, match="the format of the image must be one of r8, "):
        device.image(pixels, "rgb8")
