import os
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import brogue
from brogue.targets import spirv, vulkan
from brogue.targets.vulkan import hardware, queue

EXAMPLES = Path(__file__).parents[3] / "examples" / "vulkan"
SUM = (EXAMPLES / "vector_sum.mlir").read_text()
SCALE = """
func.func @scale(%x: memref<?x2xf32>, %n: i8, %by: f64, %h: f16, %on: i1, %i: index {kernel.global_id = 0})
    attributes {kernel.workgroup_size = array<i32: 1>} {
  %c1 = arith.constant 1 : index
  %a = arith.sitofp %n : i8 to f32
  %b = arith.truncf %by : f64 to f32
  %c = arith.extf %h : f16 to f32
  %d = arith.select %on, %b, %c : f32
  %old = memref.atomic_rmw addf %a, %x[%i, %c1] : (f32, memref<?x2xf32>) -> f32
  %older = memref.atomic_rmw addf %d, %x[%i, %c1] : (f32, memref<?x2xf32>) -> f32
  return
}"""


def floats(*shape):
    return np.ones(shape or 64, np.float32)


@pytest.mark.parametrize("name", ["vector_sum", "reduction", "matmul"])
def test_example_agrees_with_numpy(device, name, capfd):
    runpy.run_path(EXAMPLES / f"{name}.py")  # each makes its own comparison
    printed = capfd.readouterr()
    assert printed.out and "warning" not in printed.err


@pytest.mark.parametrize(
    ("constants", "size"), [(None, 64), ({0: 2}, 32), ({"rows": 1, 1: np.int64(5)}, 5), ({"columns": 0}, 0)]
)
def test_specialisation(device, constants, size):
    total = np.zeros(128, np.float32)
    device.run(brogue.parse(SUM), {0: floats(128), (0, 1): floats(128), "c": total}, 2, constants=constants)
    assert total.tolist() == [2] * size + [0] * (128 - size)


def test_a_constant_without_an_id_is_set_by_name_and_the_module_is_kept(device):
    module, total = brogue.parse(SUM.replace(" spec_id(0)", "")), floats()
    before = brogue.to_text(module)
    device.run(module, [floats(), floats(), total], 1, constants={"rows": 1})
    assert total.sum() == 64 + 16 and brogue.to_text(module) == before


def test_a_binary_runs(device):
    total = floats()
    device.run(
        spirv.serialize(brogue.parse(SUM).regions[0].entry.first_op), [floats(), floats(), total], 1, constants={0: 1}
    )
    assert total.sum() == 64 + 16


def test_scalars_strided_arrays_and_several_kernels(device, lower):
    module, whole = lower(SCALE + SCALE.replace("@scale", "@again").replace("%on, %b, %c", "%on, %c, %b")), floats(2, 6)
    device.run(module, [whole.T[::2]], 3, push_constants=[-3, 0.5, 8, True], entry="scale")
    device.run(module, [whole.T[1::2]], 2, push_constants=[-3, 0.5, 8, True], entry="again")
    device.run(module, [floats(0, 2)], 0, push_constants=[0, 0, 0, False], entry="again")
    assert whole.tolist() == [[1] * 6, [-1.5, 6, -1.5, 6, -1.5, 1]]
    with pytest.raises(brogue.Error, match="several entry points"):
        device.run(module, [floats(1, 2)], 1)


def test_ids_and_spirv_ops_in_a_kernel(device, lower):
    module = lower("""
    func.func @ids(%out: memref<6x4xi32>, %x: index {kernel.global_id = 0}, %y: index {kernel.global_id = 1},
                   %l: i32 {kernel.local_id = 1}, %g: i32 {kernel.workgroup_id = 0},
                   %n: i32 {kernel.workgroup_count = 1})
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 2, 1]>} {
      %a = arith.muli %l, %n : i32
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>
      %b = spirv.IAdd %a, %g : i32
      memref.store %b, %out[%y, %x] : memref<6x4xi32>
      return
    }""")
    out = np.zeros((6, 4), np.uint32)
    device.run(module, [out], (2, 3))
    assert out.tolist() == [[0, 0, 1, 1], [3, 3, 4, 4]] * 3


def read_only():
    return np.broadcast_to(np.float32(0), 64)


SHARED = floats()
FIXED = SUM.replace("rtarray<f32", "array<64 x f32")
MISTAKES = [
    (SUM, {"buffers": [floats()]}, r"takes 3 buffer\(s\), but 1 were given"),
    (SUM, {"buffers": floats()}, "must be a list or a dict"),
    (SUM, {"buffers": {"a": floats(), "b": floats()}}, r"no array was given for the buffer 'c' \(set 0, binding 2\)"),
    (SUM, {"buffers": {7: floats()}}, "has no buffer 7"),
    (SUM, {"buffers": {0: floats(), "a": floats()}}, "two arrays were given"),
    (SUM, {"buffers": [floats(), [1.0], floats()]}, "must be a `Buffer` or a NumPy array, not list"),
    (SUM, {"buffers": [np.ones(64), floats(), floats()]}, "must have the dtype float32, not float64"),
    (SUM, {"buffers": [floats().astype(">f4"), floats(), floats()]}, "must have the dtype float32, not >f4"),
    (SUM, {"buffers": [read_only(), floats(), read_only()]}, "'c'.*read-only"),
    (SUM, {"buffers": [SHARED, floats(), SHARED]}, "overlaps"),
    (FIXED, {"buffers": [floats(), floats(), floats(63)]}, "takes 256 bytes, but the array has 252"),
    (SUM, {"groups": 2**32}, "number of workgroups along x is 4294967296, but .* allows at most"),
    (SUM, {"groups": 1.5}, "one to three counts"),
    (SUM, {"groups": (1, -1)}, "one to three counts"),
    (SUM, {"constants": {"row": 1}}, "no specialisation constant 'row'.*'rows'"),
    (SUM, {"constants": {5: 1}}, r"the ids are \[0, 1\]"),
    (SUM, {"constants": {0: 1, "rows": 1}}, "given twice"),
    (SUM, {"constants": {0: 1.5}}, "cannot hold 1.5"),
    (SUM, {"constants": {0: 2**32}}, "cannot hold 4294967296"),
    (SUM, {"push_constants": [1]}, r"takes 0 push constant\(s\)"),
    (SUM, {"entry": "main"}, "no compute entry point 'main'"),
    (SUM.replace("64, 1, 1", "1, 1, 100000"), {}, "workgroup size along z is 100000"),
    (SUM.replace("64, 1, 1", "64, 64, 64"), {}, "invocations in a workgroup is 262144"),
    (SUM.replace("[Shader]", "[Shader, Kernel]"), {}, "needs the capability Kernel"),
    (SUM.replace("[]>", "[SPV_INTEL_subgroups]>"), {}, "needs the extension SPV_INTEL_subgroups"),
    (SUM.replace(" bind(0, 1)", ""), {}, "needs a descriptor set and a binding"),
    ("module {}", {}, "must hold kernels or one spirv.module"),
    (SCALE, {"buffers": [floats(2, 3)]}, r"has the shape \(2, 3\), which does not fit 'memref<\?x2xf32>'"),
    (SCALE, {"buffers": [floats(2, 2)], "push_constants": [300, 0, 0, 0]}, "type 'i8', which cannot hold 300"),
    (
        (EXAMPLES / "reduction.mlir").read_text().replace("64xf", "9999999xf"),
        {"buffers": [floats(), floats()]},
        "workgroup memory",
    ),
]


@pytest.mark.parametrize(("text", "arguments", "message"), MISTAKES, ids=[each[2] for each in MISTAKES])
def test_a_mistake_is_refused_before_anything_is_made(device, monkeypatch, text, arguments, message):
    monkeypatch.delattr(queue.Resources, "create")
    with pytest.raises(brogue.Error, match=message):
        device.run(brogue.parse(text), **{"buffers": [floats(), floats(), floats()], "groups": 1} | arguments)


@pytest.mark.parametrize(
    ("offer", "name"), [("capabilities", "Float64"), ("features", "shaderSignedZeroInfNanPreserveFloat16")]
)
def test_a_device_that_lacks_something(device, offer, name):
    with vulkan.Device() as own, pytest.raises(brogue.Error, match=f"needs the .* {name}, which is not available"):
        getattr(own._hardware, offer).remove(name)
        own.run(brogue.parse(SCALE), [floats(1, 2)], 1, push_constants=[0, 0, 0, 0])


def test_all_that_is_made_is_released(device, monkeypatch):
    import vulkan as vk

    balance = {}

    def counting(name, step):
        call, kind = getattr(vk, name), name.removeprefix("vkCreate").removeprefix("vkDestroy")
        kind = {"ComputePipelines": "Pipeline", "vkAllocateMemory": "vkFreeMemory"}.get(kind, kind)
        monkeypatch.setattr(
            vk, name, lambda *given: (call(*given), balance.update({kind: balance.get(kind, 0) + step}))[0]
        )

    for name in dir(vk):
        if name.startswith(("vkCreate", "vkAllocateMemory", "vkDestroy", "vkFreeMemory")):
            counting(name, 1 if name.startswith(("vkCreate", "vkAllocate")) else -1)

    def lose_device(*_):
        raise vk.VkErrorDeviceLost

    with vulkan.Device() as own:
        own.run(brogue.parse(SUM), [floats(), floats(), floats()], 1)
        monkeypatch.setattr(vk, "vkQueueSubmit", lose_device)
        with pytest.raises(brogue.Error, match="could not run the shader: VkErrorDeviceLost"):
            own.run(brogue.parse(SUM), [floats(), floats(), floats()], 1)
    assert {"Buffer", "Pipeline", "Instance", "vkFreeMemory"} <= set(balance) and not any(balance.values())
    with pytest.raises(brogue.Error, match="closed"):
        own.run(brogue.parse(SUM), [floats(), floats(), floats()], 1)


def test_a_gpu_is_preferred():
    found = [SimpleNamespace(name=kind, kind=kind, is_usable=True) for kind in ("cpu", "discrete", "integrated")]
    assert hardware.choose_hardware(found, None).name == "discrete"
    found[1].is_usable = False
    assert hardware.choose_hardware(found, None).name == "integrated"
    assert hardware.choose_hardware(found, "CPU").name == "cpu"
    with pytest.raises(brogue.Error, match="there are: cpu, integrated"):
        hardware.choose_hardware(found, "other")


def test_the_memory_types_of_a_discrete_gpu():
    local, mapped, cached = 1, 2 | 4, 8
    types = [0, local, mapped, mapped | cached, local | mapped]
    assert hardware.memory_types(types, 0b11111, 0, local) == [1, 4, 0, 2, 3]
    assert hardware.memory_types(types, 0b11111, mapped, cached) == [3, 2, 4]
    assert hardware.memory_types(types, 0b10011, mapped, cached) == [4]


def test_no_driver(device, tmp_path):
    environment = os.environ | dict.fromkeys(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"], str(tmp_path / "none.json"))
    program = "from brogue.targets import vulkan; vulkan.Device()"
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert "there is no Vulkan 1.1 device" in done.stderr


def test_no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "vulkan", None)
    with pytest.raises(brogue.Error, match=r"pip install '\.\[vulkan\]'"):
        vulkan.Device()
