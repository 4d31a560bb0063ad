"""A launch is checked against its kernel, and threads may share a program."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopencl as cl
import pytest
from pyopencl import cltypes

from brogue import Error
from brogue.cli.kernels import llvm_ir_to_spirv
from brogue.targets.opencl import Local, Program

pytestmark = pytest.mark.needs("clang-22", "opencl-device")
SOURCE = b"""
typedef struct { char tag; float weight; } Item;
kernel void add(global int *a, global const int *b, int n) { a[get_global_id(0)] = b[get_global_id(0)] + n; }
kernel void mixed(global float4 *out, float3 v, Item one, global Item *items, local int *room, constant double *c) {
  *out = (float4)(v.z, one.weight, items[1].weight, c[0]);
}
kernel void bits(global float *a, global void *b) { *(global long *)a = *(global long *)b; }
kernel void picture(write_only image2d_t image, sampler_t sampler) {}
__attribute__((reqd_work_group_size(2, 1, 1))) kernel void pairs(global int *a) { *a = get_local_size(0); }
"""
ITEM = np.dtype([("tag", "i1"), ("weight", "f4")], align=True)
ONE = np.int32(1)


def compiled(level, target="spirv64"):
    command = ["clang-22", "-target", target, level, "-S", "-emit-llvm", "-x", "cl", "-", "-o", "-"]
    return llvm_ir_to_spirv(subprocess.check_output(command, input=SOURCE), "source.ll")


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def program(request):
    return Program(compiled(request.param))


def ints(count=4):
    return np.zeros(count, np.int32)


def mixed(**changes):
    items = np.array([(0, 4), (0, 5)], ITEM)
    arguments = {"out": np.zeros(4, np.float32), "v": cltypes.make_float3(1, 2, 3), "one": items[0], "items": items}
    return list((arguments | {"room": Local(np.int64(8)), "c": np.float64([6])} | changes).values())


def test_what_fits(program):
    arguments = mixed()
    program.run("mixed", *arguments, global_size=np.array([1, 1]), local_size=(np.int8(1), 1))
    assert arguments[0].tolist() == [3, 4, 5, 6]
    floats, out = np.zeros(2, np.float32), ints()
    program.run("bits", floats, np.float32([7, 8]).view(np.int16), global_size=1)
    program.run("pairs", out.view(np.uint8), global_size=4)
    program.run("add", out, out, np.array(9, np.uint32), global_size=0)
    assert floats.tolist() == [7, 8] and out.tolist() == [2, 0, 0, 0]


def test_a_read_only_array_may_only_be_read(program):
    fixed, out = np.frombuffer(bytes(16), np.int32), ints()
    program.run("add", out, fixed, ONE, global_size=4)
    assert out.tolist() == [1] * 4
    with pytest.raises(Error, match="wrote to argument 0, which is read-only"):
        program.run("add", fixed, out, ONE, global_size=4)


def test_arguments_that_do_not_fit(program):
    def image(flags, *shape):
        return cl.create_image(
            program.context, flags, cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT), shape
        )

    flags, whole = cl.mem_flags, ints(8)
    foreign = cl.Buffer(cl.Context(program.context.devices), flags.READ_WRITE, 16)
    for name, arguments, message in [
        ("add", [np.int64(4), ints(), ONE], "argument 0 is a NumPy int64, but the kernel takes a global pointer"),
        ("add", [Local(16), ints(), ONE], "takes a global pointer"),
        ("add", [image(flags.READ_WRITE, 2, 2), ints(), ONE], "takes a global pointer"),
        ("add", [foreign, ints(), ONE], "another context"),
        ("add", [ints(), np.zeros(4, np.float32), ONE], "argument 1 is an array of float32, .* pointer to int"),
        ("add", [ints(), np.zeros(4, np.int64), ONE], "array of int64"),
        ("add", [ints(), ints().astype(">i4"), ONE], "byte order"),
        ("add", [ints(), np.zeros(3, np.uint8), ONE], "too few for int"),
        ("add", [whole[:4], whole[2:], ONE], "overlaps"),
        ("add", [ints(), ints(), np.float32(1)], "argument 2 is a NumPy float32, .* takes int"),
        ("add", [ints(), ints(), np.int64(1)], "takes int"),
        ("add", [ints(), ints(), ints(1)], "give a NumPy scalar"),
        ("mixed", mixed(out=np.zeros(4)), "pointer to float4"),
        ("mixed", mixed(v=cltypes.make_int3(1, 2, 3)), "takes float3"),
        ("mixed", mixed(one=np.zeros((), "i1,f4")), "of 5 bytes, but the kernel takes a struct of 8 bytes"),
        ("mixed", mixed(room=ints()), "give a Local"),
        ("mixed", mixed(room=Local(0)), "positive number of bytes"),
        ("mixed", mixed(room=Local(1 << 40)), "local memory in bytes"),
        ("mixed", mixed(c=np.float32([1, 2])), "pointer to double"),
        ("picture", [ints(), ONE], "takes a pyopencl.Image"),
        ("picture", [image(flags.READ_WRITE, 2, 2, 2), ONE], "takes an IMAGE2D"),
        ("picture", [image(flags.READ_ONLY, 2, 2), ONE], "read-only image"),
        ("picture", [image(flags.WRITE_ONLY, 2, 2), np.int64(1)], "takes a pyopencl.Sampler"),
    ]:
        with pytest.raises(Error, match=message):
            program.run(name, *arguments, global_size=1)


def test_sizes_that_do_not_fit(program):
    for items, group in [(-1, None), (1.0, None), ((), None), ((1,) * 4, None), (2**64, None), (4, 0), (4, (2, 2))]:
        with pytest.raises(Error, match="_size` "):
            program.run("add", ints(), ints(), ONE, global_size=items, local_size=group)
    with pytest.raises(Error, match="work-items in a workgroup is 1048576"):
        program.run("add", ints(), ints(), ONE, global_size=1 << 20, local_size=1 << 20)
    with pytest.raises(Error, match=r"requires workgroups of \(2, 1, 1\)"):
        program.run("pairs", ints(), global_size=4, local_size=4)


def test_pointers_of_another_width():
    with pytest.raises(Error, match=r"compiled for spirv32, but .* needs spirv64"):
        Program(compiled("-O2", "spirv32"))


def test_threads(program):
    def sums(number):
        outs = np.zeros((100, 4096), np.int32)
        for out in outs:
            program.run("add", out, np.full(4096, number, np.int32), np.int32(number), global_size=4096)
        return set(outs.flat[::512])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sums, range(1, 5))) == [{2}, {4}, {6}, {8}]
