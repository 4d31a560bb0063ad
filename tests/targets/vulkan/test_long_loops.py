"""A loop gives its whole result, or the launch is an error."""

import numpy as np
import pytest

import brogue

HEAD = "layout(local_size_x = 16) in; layout(binding = 0) buffer B { uint n, sum; };\nvoid main();\n"
LOOP = "for (uint i = 0; i < n; i++) atomicAdd(sum, 1);"
SHAPES = {
    "plain": f"void f() {{ {LOOP} }}",
    "nested": "void f() { for (uint i = 0; i < n / 500; i++) for (uint j = 0; j < 500; j++) atomicAdd(sum, 1); }",
    "called": "void g() { for (uint j = 0; j < n / 2; j++) atomicAdd(sum, 1); } void f() { g(); g(); }",
    "left by a return": "void f() { uint i = 0; while (true) { if (i++ == n) return; atomicAdd(sum, 1); } }",
    "tested last": "void f() { uint i = 0; do atomicAdd(sum, 1); while (++i < n); }",
}


def run_or_refuse(device, shader, arrays, **options):
    """Whether it ran. If not, the arrays are as they were."""
    before = [each.copy() for each in arrays]
    try:
        device.run(shader, arrays, 1, **options)
    except brogue.Error as error:
        assert "cut the loops" in error.message and all(map(np.array_equal, arrays, before))
        return False
    return True


@pytest.mark.parametrize(
    ("shape", "environment"),
    [*[(each, "vulkan1.1") for each in SHAPES], ("plain", "vulkan1.0"), ("plain", "vulkan1.3")],
)
def test_a_binary(device, glsl, shape, environment):
    main = "void main() { barrier(); if (gl_LocalInvocationID.x != 11) return; f(); }"
    shader = glsl(HEAD + SHAPES[shape] + main, environment)
    for count in (1000, 65_000, 66_000, 200_000):
        data = np.array([count, 0], np.uint32)
        assert data[1] == count if run_or_refuse(device, shader, [data]) else count > 65_000


def test_a_kernel_around_the_limit(device, lower):
    module = lower("""
    func.func @count(%out: memref<1xi32>, %n: index) attributes {kernel.workgroup_size = array<i32: 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      scf.for %k = %c0 to %n step %c1 {
        %one = arith.constant 1 : i32
        %old = memref.atomic_rmw addi %one, %out[%c0] : (i32, memref<1xi32>) -> i32
      }
      return
    }""")
    for count in range(65_530, 65_540):
        out = np.zeros(1, np.int32)
        assert out[0] == count if run_or_refuse(device, module, [out], push_constants=[count]) else count > 65_530
    with pytest.raises(brogue.Error, match="cannot hold 2147483648"):
        device.run(module, [out], 1, push_constants=[2**31])
