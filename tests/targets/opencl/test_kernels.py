"""Each example kernel computes what it does when the device compiles its source."""

import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pyopencl as cl
import pytest

from brogue import Error
from brogue.cli.kernels import llvm_ir_to_spirv
from brogue.targets.opencl import Local, Program

EXAMPLES = Path(__file__).parents[3] / "examples" / "opencl"
launches = runpy.run_path(str(EXAMPLES / "launches.py"))["launches"]


@cache
def binary(level, target="spirv64"):
    command = ["clang-22", "-target", target, "-cl-std=CL1.2", level, "-S", "-emit-llvm", "-o", "-", "kernels.cl"]
    return llvm_ir_to_spirv(subprocess.check_output(command, cwd=EXAMPLES), "kernels.ll")


def run_source(queue, kernel, arguments, *sizes):
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    given = [cl.Buffer(queue.context, flags, hostbuf=x) if isinstance(x, np.ndarray) else x for x in arguments]
    kernel(queue, *sizes, *[cl.LocalMemory(x.size) if isinstance(x, Local) else x for x in given])
    for array, buffer in zip(arguments, given, strict=True):
        if isinstance(array, np.ndarray):
            cl.enqueue_copy(queue, array, buffer)


def fields(arguments):
    arrays = [each for each in arguments if isinstance(each, np.ndarray)]
    return [array[name].copy() for array in arrays for name in array.dtype.names or [...]]


@pytest.mark.compiled_only
@pytest.mark.needs("clang-22", "spirv-val", "opencl-device")
def test_kernels_compute_what_their_source_does():
    programs = {"-O2": Program(binary("-O2"))}
    context = programs["-O2"].context
    programs["-O0"] = Program(binary("-O0"), context=context)
    source = cl.Program(context, (EXAMPLES / "kernels.cl").read_text()).build()
    queue = cl.CommandQueue(context)
    cases = launches(context, 16)
    assert sorted(cases) == sorted(source.kernel_names.split(";"))
    for name, (arguments, global_size, local_size) in cases.items():
        before = fields(arguments)
        expected = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
        run_source(queue, cl.Kernel(source, name), expected, global_size, local_size)
        assert not all(map(np.array_equal, before, fields(expected))), f"{name} changes nothing"
        for level, program in programs.items():
            actual = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
            program.run(name, *actual, global_size=global_size, local_size=local_size)
            for got, wanted in zip(fields(actual), fields(expected), strict=True):
                if got.dtype.kind == "f":
                    np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-4, err_msg=f"{name} at {level}")
                else:
                    np.testing.assert_array_equal(got, wanted, err_msg=f"{name} at {level}")


@pytest.mark.parametrize(("level", "target"), [("-O2", "spirv64"), ("-O0", "spirv32")])
@pytest.mark.needs("clang-22", "spirv-val", "spirv-dis")
def test_kernels_are_valid_and_import_nothing(level, target):
    subprocess.run(["spirv-val", "-"], input=binary(level, target), check=True)
    text = subprocess.check_output(["spirv-dis", "-"], input=binary(level, target)).decode()
    assert f"OpMemoryModel Physical{target[-2:]} OpenCL" in text
    assert [line for line in text.splitlines() if line.endswith(" Import") and "BuiltIn" not in line] == []


@pytest.mark.needs("clang-22", "spirv-val", "opencl-device")
def test_misuse_is_reported():
    source = b"define spir_kernel void @set(ptr addrspace(1) %p) {\n store i32 7, ptr addrspace(1) %p\n ret void\n}"
    program = Program(llvm_ir_to_spirv(source, "set.ll"))
    array = np.zeros(4, np.int32)
    for name, arguments, message in [
        ("sett", [array], "no kernel 'sett'"),
        ("set", [], "takes 1 arguments, not 0"),
        ("set", [1], "argument 0 is a int"),
        ("set", [array[::2]], "must be a contiguous array"),
    ]:
        with pytest.raises(Error, match=message):
            program.run(name, *arguments, global_size=1)
    with pytest.raises(Error, match="expected a SPIR-V binary"):
        Program(b"kernel void k() {}")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyopencl", None)
    with pytest.raises(Error, match=r"pip install '\.\[opencl\]'"):
        Program(b"\x03\x02\x23\x07" + bytes(16))


@pytest.mark.compiled_only
@pytest.mark.needs("clang-22", "spirv-val", "opencl-device")
def test_builtins_compute_what_their_source_does():
    path = Path(__file__).with_name("builtins.cl")
    command = ["clang-22", "-target", "spirv64", "-cl-std=CL2.0", "-O2", "-S", "-emit-llvm", "-o", "-", path]
    code = llvm_ir_to_spirv(subprocess.check_output(command), "builtins.ll")
    subprocess.run(["spirv-val", "-"], input=code, check=True)
    program = Program(code)
    source = cl.Program(program.context, path.read_text()).build("-cl-std=CL3.0")
    given = np.random.default_rng(0).integers(-(2**31), 2**31, 4 * 32).astype(np.int32)
    got, wanted = np.zeros((2, 32, 128))
    program.run("builtins", given, got, np.zeros(32, np.int32), global_size=32, local_size=8)
    run_source(cl.CommandQueue(program.context), source.builtins, [given, wanted, np.zeros(32, np.int32)], (32,), (8,))
    assert wanted.any(axis=0).sum() > 70
    assert np.flatnonzero(~np.isclose(got, wanted, rtol=1e-6).all(axis=0)).tolist() == []


def blank_images(context):
    def image(kind, *shape, **options):
        format = cl.ImageFormat(cl.channel_order.RGBA, getattr(cl.channel_type, kind))
        return cl.create_image(context, cl.mem_flags.READ_WRITE, format, shape, **options)

    flat = [image(kind, 8, 4) for kind in ("FLOAT", "UNSIGNED_INT8", "SIGNED_INT16")]
    return [*flat, image("FLOAT", 4, 4, 2), image("FLOAT", 4, 4, 2, is_array=True), image("FLOAT", 32)]


@pytest.mark.compiled_only
@pytest.mark.needs("clang-22", "opencl-device")
def test_images_groups_copies_and_printing_do_what_their_source_does(capfd):
    path = Path(__file__).with_name("devices.cl")
    command = ["clang-22", "-target", "spirv64", "-cl-std=CL2.0", "-O1", "-S", "-emit-llvm", "-o", "-", path]
    program = Program(llvm_ir_to_spirv(subprocess.check_output(command), "devices.ll"))
    context, outcomes = program.context, []
    queue, sampler = (
        cl.CommandQueue(context),
        cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.LINEAR),
    )
    given = np.random.default_rng(0).integers(-(2**31), 2**31, 4 * 32).astype(np.int32)
    for built in (program.native, cl.Program(context, path.read_text()).build("-w -cl-std=CL3.0")):
        images, cells = blank_images(context), np.zeros((2, 32), np.int32)
        extras = {"write_images": images, "read_images": [*images, sampler], "copies": cells[:1], "atomics": cells[1:]}
        rows = {name: np.zeros((32, 128)) for name in (*extras, "groups", "conversions", "prints")}
        for name, out in rows.items():
            run_source(queue, cl.Kernel(built, name), [given, out, *extras.get(name, ())], (32,), (8,))
        outcomes.append({**rows, "cells": cells, "printed": capfd.readouterr().out})
    np.testing.assert_equal(*outcomes)
    assert outcomes[0]["printed"].startswith(f"text {given[4]} ")
    assert sum(each.any(axis=0).sum() for each in rows.values()) > 150


def test_errors_point_into_the_llvm_ir():
    with pytest.raises(Error, match=r"k\.ll:2:3: error: the callee takes a variable number .*\n  call void \(...\) %f"):
        llvm_ir_to_spirv(b"define void @k(ptr %f) {\n  call void (...) %f()\n  ret void\n}", "k.ll")
