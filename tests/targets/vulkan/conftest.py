import shutil
import subprocess

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes
from brogue.targets import spirv, vulkan


@pytest.fixture(scope="session")
def device():
    try:
        opened = vulkan.Device()
    except brogue.Error as error:
        pytest.skip(error.message)
    with opened:
        yield opened


@pytest.fixture(scope="session")
def lower():
    """Text to a spirv module, which spirv-val accepts."""
    if shutil.which("spirv-val") is None:
        pytest.skip("needs spirv-val")

    def lowered(text, options=""):
        module = brogue.parse(text)
        run_passes(module, f"convert-to-spirv{{{options}}}")
        binary = spirv.serialize(module.regions[0].entry.first_op)
        done = subprocess.run(["spirv-val", "--target-env", "vulkan1.1", "-"], input=binary, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return module

    return lowered


@pytest.fixture
def glsl(tmp_path):
    """A compute shader's source, without its first lines, to a binary."""
    if shutil.which("glslangValidator") is None:
        pytest.skip("needs glslang")

    def compiled(source, environment="vulkan1.1"):
        names = "shader_explicit_arithmetic_types scalar_block_layout null_initializer".split()
        head = "#version 450\n" + "".join(f"#extension GL_EXT_{name} : enable\n" for name in names)
        command = ["glslangValidator", "--stdin", "-S", "comp", "--target-env", environment, "-o", tmp_path / "s.spv"]
        done = subprocess.run(command, input=head + source, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        return (tmp_path / "s.spv").read_bytes()

    return compiled


@pytest.fixture(scope="session")
def both(device, lower):
    """The arrays as `@kernel(arrays..., id)` leaves them on the device, and as it does on the CPU."""

    def run(text, arrays, count, options=""):
        on_device, on_cpu = [np.copy(each) for each in arrays], [np.copy(each) for each in arrays]
        device.run(lower(text, options), on_device, count)
        kernel = brogue.jit(brogue.parse(text), opt_level=0).kernel
        for at in range(count):
            kernel(*on_cpu, at)
        return on_device, on_cpu

    return run
