"""What llc makes of OpenCL kernels is read, and written back as valid SPIR-V."""

import shutil
import subprocess

import pytest

import brogue
from brogue.targets.spirv import deserialize, serialize

pytestmark = pytest.mark.skipif(not (shutil.which("clang-22") and shutil.which("spirv-val")), reason="needs clang")

SOURCE = """
typedef struct { int count; float weights[2]; } Row;
constant Row ROWS[2] = {{1, {0.5f, 1.5f}}, {2, {2.5f, 3.5f}}};
constant int ZEROS[4] = {0};
constant sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;

kernel void gather(global float *restrict out, global const int *in, read_only image2d_t picture, int n) {
  local float shared[8];
  size_t at = get_global_id(0);
  float sum = read_imagef(picture, NEAREST, (int2)(at, n)).x;
  for (int i = 0; i < n && in[i] != 0; ++i) sum += sqrt(ROWS[in[i] & 1].weights[i & 1]) + ZEROS[i & 3];
  shared[at & 7] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[at] = shared[n & 7];
}
"""


def run(data, command):
    done = subprocess.run(command.split(), input=data, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def test_a_kernel_stays_valid():
    ir = run(SOURCE.encode(), "clang-22 -target spirv64 -cl-std=CL1.2 -O1 -S -emit-llvm -x cl - -o -")
    text = str(deserialize(run(ir, "llc-22 -O0 -filetype=obj")))
    binary = serialize(brogue.parse(text))
    run(binary, "spirv-val -")
    assert 'spirv.EntryPoint "Kernel" @gather' in text
    assert "initializer(@ROWS_initializer)" in text
    assert b"OpSpecConstant" not in run(binary, "spirv-dis -")
