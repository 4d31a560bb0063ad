"""What clang makes of real programs goes through the importer and the exporter, and behaves the same."""

import subprocess
from pathlib import Path

import pytest

from brogue.dialects import llvm
from brogue.frontends.llvm_ir import from_llvm_ir
from brogue.targets.llvm_ir import to_llvm_ir

PROGRAMS = Path(__file__).parent / "programs"


def run(*command):
    done = subprocess.run(command, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    assert b"invalid debug info" not in done.stderr, done.stderr.decode()
    return done.stdout


def output_of(text, path):
    path.with_suffix(".ll").write_bytes(text)
    run("clang++-22", path.with_suffix(".ll"), "-o", path)
    return run(path)


@pytest.mark.parametrize("flags", ["-O0", "-O2 -g"])
@pytest.mark.parametrize(("name", "last_line"), [("machine.c", b"done"), ("shapes.cpp", b"leave program")])
@pytest.mark.needs("clang-22", "clang++-22")
def test_same_output(name, last_line, flags, tmp_path):
    original = run("clang-22", *flags.split(), "-S", "-emit-llvm", PROGRAMS / name, "-o", "-")
    exported = to_llvm_ir(from_llvm_ir(original, name)).encode("utf-8", "surrogateescape")
    expected = output_of(original, tmp_path / "original")
    assert expected.splitlines()[-1] == last_line
    assert output_of(exported, tmp_path / "exported") == expected
    assert (b"!DILocalVariable(" in exported) == (b"!tbaa" in exported) == ("-g" in flags)


@pytest.mark.parametrize("flags", ["-O0 -S", "-O2 -g -c"])
@pytest.mark.needs("clang-22")
def test_opencl_kernel_as_text_and_bitcode(flags):
    data = run("clang-22", "-target", "spirv64", *flags.split(), "-emit-llvm", PROGRAMS / "kernel.cl", "-o", "-")
    module = from_llvm_ir(data, keep_metadata=True)
    [kernel] = [function for function in module.walk(llvm.Func) if function.cconv == "spir_kernelcc"]
    assert list(kernel.reqd_work_group_size) == [8, 4, 1]
    assert str(kernel.vec_type_hint.hint) == "vector<4xf32>"
    assert [type.name for type in kernel.function_type.inputs[:2]] == ["spirv.Image", "spirv.Sampler"]
    assert str(kernel.attributes["llvm.metadata"].get("kernel_arg_type")) == '["image2d_t", "sampler_t", "float4*"]'
    assert module.attributes["llvm.metadata"].get("opencl.ocl.version") is not None
    assert module.attributes["llvm.target_triple"].value.startswith("spirv64")
