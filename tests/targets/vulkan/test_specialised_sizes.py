"""Specialisation constants that give arrays and workgroups their sizes."""

import subprocess

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes
from brogue.targets.spirv import deserialize, serialize

HEAD = """
layout(constant_id = 0) const uint N = 4;
layout(constant_id = 1) const int M = 2;
layout(constant_id = 2) const bool WIDE = false;
layout(binding = 0) buffer Out { uint o[]; };
"""
SUM = "for (uint i = 0; i < a.length(); i++) a[i] = i; for (uint i = 0; i < a.length(); i++) o[0] += a[i];"


def forms(binary, environment="vulkan1.1"):
    """The binary, its module after text and passes, and what that module is written as."""
    module = brogue.parse(str(deserialize(binary)))
    run_passes(module, "inline,canonicalize,cse,symbol-dce")
    written = serialize(brogue.parse(brogue.to_bytecode(module)))
    subprocess.run(["spirv-val", "--target-env", environment, "-"], input=written, check=True)
    return binary, module, written


def first(device, shader, constants, *more, **options):
    out = np.zeros(1, np.uint32)
    device.run(shader, [out, *more], 1, constants=constants, **options)
    return out[0]


@pytest.mark.parametrize(
    "body",
    [
        f"shared uint a[N]; void main() {{ {SUM} }}",
        f"uint a[N]; void main() {{ {SUM} }}",
        f"void main() {{ uint a[N]; {SUM} }}",
        f"void f(inout uint a[N]) {{ {SUM} }} void main() {{ uint b[N]; f(b); }}",
        f"struct S {{ uint b[M][N]; }};\nshared S s[M];\n#define a s[1].b[1]\nvoid main() {{ {SUM} }}",
        "shared uint a[N] = {}; void main() { for (uint i = 0; i < N; i++) o[0] += a[i] + i; }",
    ],
    ids=["workgroup", "private", "function", "parameter", "nested", "zeroed"],
)
def test_each_storage_class(device, glsl, body):
    for shader in forms(glsl(HEAD + body)):
        assert [first(device, shader, given) for given in ({}, {0: 100}, {"N": 2})] == [6, 4950, 1]


@pytest.mark.parametrize(
    ("length", "value"),
    [("N * 2 + M", 23), ("(M - 10) / -2", 3), ("WIDE ? N << 2 : N / (M - 1)", 40), ("(~M & 15) % N + uint(WIDE)", 3)],
)
def test_an_expression_sizes_a_block(device, glsl, length, value):
    source = f"layout(binding = 1) buffer In {{ uint a[{length}]; }}; void main() {{ {SUM} }}"
    given = {0: 10, 1: 3, 2: True}
    for shader in forms(glsl(HEAD + source)):
        assert first(device, shader, given, np.zeros(value, np.uint32)) == sum(range(value))
    with pytest.raises(brogue.Error, match=f"takes {4 * value} bytes"):
        first(device, shader, given, np.zeros(value - 1, np.uint32))


def test_uniforms_and_push_constants(device, glsl):
    source = """layout(binding = 1) uniform U { uvec4 u[N]; }; layout(push_constant) uniform P { uint p[M]; };
    void main() { o[0] = u[N - 1].w + p[M - 1]; }"""
    assert (
        first(device, glsl(HEAD + source), {0: 6, 1: 3}, np.arange(24, dtype=np.uint32), push_constants=[0, 0, 100])
        == 123
    )


@pytest.mark.parametrize("environment", ["vulkan1.0", "vulkan1.3"])
def test_the_workgroup_sizes_an_array(device, glsl, environment):
    source = """layout(local_size_x_id = 5) in; shared uint a[gl_WorkGroupSize.x * 2];
    void main() {
      uint t = gl_LocalInvocationID.x;
      a[t] = a[t + gl_WorkGroupSize.x] = t;
      barrier();
      if (t == 0) for (uint i = 0; i < a.length(); i++) o[0] += a[i];
    }"""
    for shader in forms(glsl(HEAD + source, environment), environment):
        assert first(device, shader, {5: 64}) == 64 * 63


WRITTEN = """
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.SpecConstant @n spec_id(0) = 2 : i32
  spirv.SpecConstant @one = 1 : i32
  spirv.mlir.initializer @twice {
    %n = spirv.mlir.referenceof @n : i32
    %sum = spirv.IAdd %n, %n : i32
    spirv.mlir.initial_value %sum : i32
  }
  spirv.SpecConstantComposite @size (@twice, @one, @one) {built_in = "WorkgroupSize"} : vector<3xi32>
  spirv.GlobalVariable @out bind(0, 0) : BLOCK
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %out = spirv.mlir.addressof @out : BLOCK
    %at = spirv.AccessChain %out[%zero, %zero] : BLOCK, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %old = spirv.AtomicIAdd <Device> <None> %at, %one : !spirv.ptr<i32, StorageBuffer>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}""".replace("BLOCK", "!spirv.ptr<!spirv.struct<(!spirv.spec_array<@n x i32, stride=4> [0])>, StorageBuffer>")


def test_written_in_the_dialect(device):
    for shader in forms(serialize(brogue.parse(WRITTEN))):
        out = np.zeros(5, np.int32)
        device.run(shader, [out], 1, constants={"n": 5})
        assert out[0] == 10
    with pytest.raises(brogue.Error, match="'main' gives a type its size, so it must be an integer"):
        serialize(brogue.parse(WRITTEN.replace("<@n x", "<@main x")))


def test_a_cooperative_matrix_keeps_its_constants():
    type = "!spirv.coopmatrix<2x1xf32, Subgroup, MatrixA, @n x @one>"
    text = WRITTEN.replace("spirv.Return", f"%m = spirv.Variable : !spirv.ptr<{type}, Function>\nspirv.Return")
    assert type in str(deserialize(serialize(brogue.parse(text))))


@pytest.mark.parametrize(
    ("source", "constants", "message"),
    [
        ("shared uint a[N];", {0: 0}, "'N' must be positive, but .* make it 0"),
        ("shared uint a[N - 3];", {0: 2}, "make it -1"),
        ("shared uint a[8 / M];", {1: 0}, "has no defined value"),
        ("shared uint a[N];", {0: 1 << 20}, "workgroup memory in bytes is 4194304"),
        ("layout(push_constant) uniform P { uint a[N]; };", {0: 1 << 30}, "push constants in bytes"),
        ("layout(push_constant) uniform P { uint a[N]; uint b; };", {0: 5}, "overlaps what follows it"),
        ("uint a[N];", {0: 1 << 16}, "a variable of 65536 numbers"),
    ],
)
def test_a_size_that_cannot_be(device, glsl, source, constants, message):
    if "a variable" in message and "llvmpipe" not in device.name:
        pytest.skip("the limit is lavapipe's")
    with pytest.raises(brogue.Error, match=message):
        first(device, glsl(HEAD + source + "void main() { o[0] = a[o[0]]; }"), constants)
