"""The cost of one launch of a small kernel on the best Vulkan device, from the call until the work has ended."""

import timeit

import numpy as np
from measure import heading, row

import brogue
from brogue.targets import vulkan

KERNEL = """
func.func @scale(%data: memref<?xf32>, %by: f32, %i: index {kernel.global_id = 0})
    attributes {kernel.workgroup_size = array<i32: 64>} {
  %x = memref.load %data[%i] : memref<?xf32>
  %y = arith.mulf %x, %by : f32
  memref.store %y, %data[%i] : memref<?xf32>
  return
}"""
ROUNDS = 7
CALLS = 50


def report(title, launch, calls=CALLS):
    launch()
    row(title, f"{min(timeit.repeat(launch, number=calls, repeat=ROUNDS)) / calls * 1e3:.2f}")


def main(device):
    module = brogue.parse(KERNEL)
    small, large = np.ones(64, np.float32), np.ones(1 << 22, np.float32)
    new = (brogue.parse(KERNEL.replace("@scale", f"@scale{number}")) for number in range(ROUNDS + 1))

    def launch(data, runner=device, module=module):
        runner.run(module, [data], 1, push_constants=[1.0])

    print(device)
    heading("One workgroup", "Time (ms)")
    report("The first launch of a module, with parsing", lambda: launch(small, module=next(new)), 1)
    report("`vulkan.run`, which opens the device", lambda: launch(small, vulkan), 1)
    for size, array in (("256 bytes", small), ("16 MiB", large)):
        buffer = device.buffer(array)
        report(f"On an array of {size}", lambda array=array: launch(array))
        report(f"On a buffer of {size}", lambda buffer=buffer: launch(buffer))


if __name__ == "__main__":
    with vulkan.Device() as opened:
        main(opened)
