"""What clang makes of real programs goes through the importer and the exporter, and behaves the same."""

import subprocess
from pathlib import Path

import pytest

import brogue
from brogue.dialects import llvm
from brogue.frontends.llvm_ir import from_llvm_ir
from brogue.passes import run_passes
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


# Clang is kept from inlining, without marking the functions `noinline`.
NOT_INLINED = "-O1 -mllvm -inline-threshold=-10000"


@pytest.mark.parametrize("flags", [NOT_INLINED, f"{NOT_INLINED} -g", "-O1 -Xclang -disable-llvm-passes"])
@pytest.mark.needs("clang-22", "mlir-translate-22", "mlir-opt-22")
def test_inlining_gives_the_text_of_mlir(flags, tmp_path):
    run("clang-22", *flags.split(), "-S", "-emit-llvm", PROGRAMS / "calls.c", "-o", tmp_path / "a.ll")
    run("mlir-translate-22", "--import-llvm", tmp_path / "a.ll", "-o", tmp_path / "a.mlir")
    module = brogue.parse((tmp_path / "a.mlir").read_bytes())
    run_passes(module, "inline,canonicalize,cse")
    assert "call @changed" not in str(module)
    expected = run("mlir-opt-22", "--inline", "--canonicalize", "--cse", tmp_path / "a.mlir")
    assert str(module).strip() == expected.decode().strip()


@pytest.mark.parametrize("flags", [f"{NOT_INLINED} -g", "-O1 -Xclang -disable-llvm-passes"])
@pytest.mark.needs("clang-22", "clang++-22")
def test_inlining_and_promotion_keep_the_output(flags, tmp_path):
    original = run("clang-22", *flags.split(), "-DHAZARDS", "-S", "-emit-llvm", PROGRAMS / "calls.c", "-o", "-")
    module = from_llvm_ir(original, "calls.c")
    run_passes(module, "inline,mem2reg,canonicalize,cse")
    (tmp_path / "inlined.ll").write_text(to_llvm_ir(module), encoding="utf-8")
    run("clang-22", "-O2", tmp_path / "inlined.ll", "-o", tmp_path / "inlined")
    expected = output_of(original, tmp_path / "original")
    assert expected.splitlines()[-3:] == [b"41", b"8 1", b"9 100000"]
    assert run(tmp_path / "inlined") == expected
