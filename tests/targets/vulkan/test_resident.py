"""What lasts between launches: buffers, lowered modules, and a device that has failed."""

import copy
import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import brogue
from brogue.dialects import arith, memref
from brogue.ir.attributes import IntegerAttr
from brogue.targets import vulkan
from brogue.targets.vulkan import memory, shader
from brogue.types import I32

STEP = """
func.func @step(%from: memref<?xi32>, %to: memref<?xi32>, %i: index {kernel.global_id = 0})
    attributes {kernel.workgroup_size = array<i32: 1>} {
  %by = arith.constant 10 : i32
  %x = memref.load %from[%i] : memref<?xi32>
  %y = arith.subi %x, %by : i32
  memref.store %y, %to[%i] : memref<?xi32>
  return
}"""


def ints(*values):
    return np.array(values, np.int32)


def stepped(device, module):
    out = ints(0)
    device.run(module, [ints(3), out], 1)
    return out[0]


@pytest.fixture
def vk(device):
    return pytest.importorskip("vulkan")


@pytest.fixture
def calls(monkeypatch):
    """Watches a function, and gives the list of its calls."""

    def watch(owner, name):
        seen, function = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: (seen.append(given), function(*given))[1])
        return seen

    return watch


def test_buffers_stay_on_the_device(device, vk, calls):
    module, first, second = brogue.parse(STEP), device.buffer(ints(1, 0, 2, 0)[::2]), device.buffer(ints(0, 0))
    copies, allocations = calls(vk, "vkCmdCopyBuffer"), calls(vk, "vkAllocateMemory")
    for _ in range(3):
        device.run(module, [first, second], 2)
        device.run(module, [second, first], 2)
    assert not copies and not allocations
    assert first.read().tolist() == [-59, -58]
    first.write(ints(20, 30))
    out = ints(0, 0)
    device.run(module, [first, out], 2)
    assert out.tolist() == [10, 20] and second.read().tolist() == [-49, -48]


@pytest.mark.parametrize(
    "array", [np.arange(3, dtype="u1"), np.zeros((0, 2)), np.array(1.5), np.ones(2, "i2,f8"), np.arange(600_000)]
)
def test_a_buffer_gives_back_what_it_was_given(device, array):
    with device.buffer(array) as buffer:
        back = buffer.read()
    assert back.dtype == array.dtype and np.array_equal(back, array)


def test_mistakes_with_buffers(device):
    module, buffer, closed = brogue.parse(STEP), device.buffer(ints(1)), device.buffer(ints(1))
    closed.close()
    with vulkan.Device() as other:
        foreign = other.buffer(ints(1))
    for mistake, message in [
        (lambda: device.run(module, [buffer, buffer], 1), "overlaps"),
        (lambda: device.run(module, [closed, buffer], 1), r"shape \(1,\)> is closed"),
        (lambda: device.run(module, [foreign, buffer], 1), "belongs to another device"),
        (lambda: device.run(module, [device.buffer(np.ones(1)), buffer], 1), "not float64"),
        (lambda: buffer.write(ints(1, 2)), r"cannot take an array of int32 with the shape \(2,\)"),
        (lambda: closed.write(ints(1)), "is closed"),
        (foreign.read, "the device is closed"),
        (lambda: device.buffer([1]), "made from a NumPy array, not from list"),
        (lambda: device.buffer(np.array([None])), "cannot hold Python objects"),
        (lambda: vulkan.Device(timeout=0), "positive number of seconds"),
    ]:
        with pytest.raises(brogue.Error, match=message):
            mistake()
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(buffer)
    assert buffer.read().tolist() == [1]


def test_memory_is_freed_and_a_buffer_keeps_its_device(vk, calls):
    gc.collect()
    freed, closed = calls(vk, "vkFreeMemory"), calls(vk, "vkDestroyDevice")
    device = vulkan.Device()
    dropped, kept = device.buffer(ints(1)), device.buffer(ints(2))
    del dropped, device
    assert len(freed) == 1 and not closed and kept.read().tolist() == [2]
    del kept
    assert len(freed) == 3 and len(closed) == 1  # the third is the staging buffer


def test_a_full_heap_is_passed_over_and_no_room_is_an_error(device, monkeypatch):
    types, sizes = device._hardware.memory_types, device._hardware.largest_allocations
    monkeypatch.setattr(memory, "memory_types", lambda *_: [len(types), 0])
    monkeypatch.setattr(device._hardware, "largest_allocations", [4096, *sizes[1:], 0])
    assert device.buffer(ints(5)).read().tolist() == [5]
    with pytest.raises(brogue.Error, match="has no room for 8192 bytes"):
        device.buffer(np.zeros(1024))


def test_threads_share_a_device(device):
    module = brogue.parse(STEP)

    def work(number):
        with device.buffer(ints(0)) as out:
            device.run(module, [ints(number), out], 1)
            return out.read()[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(16))) == list(range(-10, 6))


def test_a_module_is_lowered_once_and_again_after_each_edit(device, vk, calls):
    module = brogue.parse(STEP.replace("@step", "@edited"))
    lowerings, pipelines = calls(shader, "run_passes"), calls(vk, "vkCreateComputePipelines")
    assert [stepped(device, module) for _ in range(3)] == [-7] * 3 and len(pipelines) == 1
    assert stepped(vulkan, module) == -7 and len(lowerings) == 1
    [constant], [difference], [store] = (module.walk(kind) for kind in (arith.Constant, arith.SubI, memref.Store))
    constant.set_attribute("value", IntegerAttr(1, I32))
    assert stepped(device, module) == 2
    difference.set_operands(difference.operands[::-1])
    assert stepped(device, module) == -2
    constant.move_after(store)
    with pytest.raises(brogue.Error, match="dominate"):
        stepped(device, module)
    store.erase()
    constant.move_before(difference)
    assert stepped(device, module) == 0 and len(lowerings) == 4


def failing_wait(monkeypatch, vk, fault):
    """The work does end, but the fence says otherwise."""
    wait = vk.vkWaitForFences

    def failing(device, count, fences, is_all, _):
        wait(device, count, fences, is_all, 10**11)
        raise fault

    monkeypatch.setattr(vk, "vkWaitForFences", failing)


def test_a_hung_device(vk, monkeypatch, calls):
    monkeypatch.setenv("BROGUE_VULKAN_TIMEOUT", "0.05")
    module, out, device = brogue.parse(STEP), ints(0), vulkan.Device()
    failing_wait(monkeypatch, vk, vk.VkTimeout)
    freed = calls(vk, "vkFreeMemory")
    with pytest.raises(brogue.Error, match=r"did not finish within 0\.05 s"):
        device.run(module, [np.ones(1 << 20, np.int32), out], 1)
    with pytest.raises(brogue.Error, match="open the device again"):
        stepped(device, module)
    device.close()
    assert out[0] == 0 and not freed  # the shader may still be using that memory
    monkeypatch.undo()
    device._queue.close()


def test_a_lost_device(vk, monkeypatch, calls):
    closed = calls(vk, "vkDestroyDevice")
    with vulkan.Device() as device:
        buffer = device.buffer(ints(1))
        failing_wait(monkeypatch, vk, vk.VkErrorDeviceLost)
        with pytest.raises(brogue.Error, match="could not run the shader: VkErrorDeviceLost"):
            stepped(device, brogue.parse(STEP))
        with pytest.raises(brogue.Error, match="was lost, with all that it held"):
            buffer.read()
    assert closed


def test_compiled_code_opens_a_lost_device_again(vk, monkeypatch):
    program = brogue.jit(
        brogue.parse("""
    func.func @set(%out: memref<i32>, %to: i32) {
      %c1 = arith.constant 1 : index
      gpu.launch blocks(%a, %b, %c) in (%d = %c1, %e = %c1, %f = %c1)
                 threads(%g, %h, %i) in (%j = %c1, %k = %c1, %l = %c1) {
        memref.store %to, %out[] : memref<i32>
        gpu.terminator
      }
      return
    }""")
    )
    out = np.array(0, np.int32)
    failing_wait(monkeypatch, vk, vk.VkErrorDeviceLost)
    with pytest.raises(brogue.Error, match="VkErrorDeviceLost"):
        program.set(out, 1)
    monkeypatch.undo()
    program.set(out, 2)
    assert out == 2


def test_an_interrupted_launch_spoils_only_what_it_wrote(device, vk, monkeypatch):
    module, source, target = brogue.parse(STEP), device.buffer(ints(1)), device.buffer(ints(0))
    failing_wait(monkeypatch, vk, KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        device.run(module, [source, target], 1)
    monkeypatch.undo()
    with pytest.raises(brogue.Error, match="failed or was interrupted; `write` it again"):
        target.read()
    target.write(ints(4))
    assert (source.read()[0], target.read()[0]) == (1, 4)


WITHOUT_BARRIERS = f"""
import brogue, numpy
from brogue.targets import vulkan

def test_it(monkeypatch):
    monkeypatch.setattr(vulkan.queue.Queue, "barrier", lambda self: None)
    vulkan.run(brogue.parse({STEP!r}), [numpy.ones(1, "int32"), numpy.ones(1, "int32")], 1)
"""


@pytest.mark.compiled_only
def test_the_validation_layer_fails_a_test(vk, tmp_path):
    if not any("KHRONOS_validation" in each.layerName for each in vk.vkEnumerateInstanceLayerProperties()):
        pytest.skip("needs Vulkan's validation layer")
    (tmp_path / "test_it.py").write_text(WITHOUT_BARRIERS)
    paths = [str(Path(__file__).parents[2]), *sys.path]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "vulkan_validation"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "validation layer says" in done.stdout and "SYNC-HAZARD" in done.stdout


def test_a_buffer_is_spoilt_by_loops_that_were_cut_short(device, glsl):
    if "llvmpipe" not in device.name:
        pytest.skip("only lavapipe limits loops")
    counting = glsl("""layout(binding = 0) buffer B { int trips, sum; };
                       void main() { for (int i = 0; i < trips; i++) sum = 3 * sum + i; }""")
    buffer = device.buffer(ints(100_000, 0))
    with pytest.raises(brogue.Error, match="cut the loops"):
        device.run(counting, [buffer], 1)
    with pytest.raises(brogue.Error, match="`write` it again"):
        device.run(counting, [buffer], 1)
