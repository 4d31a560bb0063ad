"""Shuffles and reductions against NumPy, and `--convert-gpu-to-spirv`."""

import subprocess
from functools import reduce

import numpy as np
import pytest

import brogue
from brogue.dialects import spirv
from brogue.passes import run_passes
from brogue.targets.spirv import serialize

pytestmark = pytest.mark.needs("vulkan-device")

DTYPES = {
    "i1": "bool",
    "i8": "int8",
    "i32": "int32",
    "i64": "int64",
    "f16": "float16",
    "f32": "float32",
    "f64": "float64",
}


def unsigned(function):
    return lambda x, y: function(x, y, key=lambda each: int(each) % (1 << 64))


def signed(function):
    return lambda x, y: function(x, y, key=lambda each: -int(each) if isinstance(each, np.bool_) else int(each))


def ordered(function, nan_wins):
    def combine(x, y):
        if np.isnan(x) or np.isnan(y):
            return x if np.isnan(x) == nan_wins else y
        return function(x, y, key=lambda each: (each, not np.signbit(each)))

    return combine


ON_INTEGERS = {"minui": unsigned(min), "maxui": unsigned(max), "minsi": signed(min), "maxsi": signed(max)}
ON_INTEGERS |= {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor, "add": np.add, "mul": np.multiply}
ON_FLOATS = {"minimumf": ordered(min, True), "maximumf": ordered(max, True), "add": np.add}
ON_FLOATS |= {"minnumf": ordered(min, False), "maxnumf": ordered(max, False), "mul": np.multiply}


def run(type, data, lines):
    """Each line gives `%y` from `%x`, a thread's element. Gives a row for each line, and the size of a subgroup."""
    body = "".join(
        f"""scf.execute_region {{
          {line}
          %row = arith.constant {at} : index
          memref.store %y, %out[%row, %tx] : memref<?x?x{type}>
          scf.yield
        }}\n"""
        for at, line in enumerate(lines)
    )
    text = f"""func.func @f(%data: memref<?x{type}>, %out: memref<?x?x{type}>, %size: memref<index>) {{
      %c1 = arith.constant 1 : index
      %n = arith.constant {len(data)} : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
          threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {{
        %x = memref.load %data[%tx] : memref<?x{type}>
        %lanes = gpu.subgroup_size : index
        memref.store %lanes, %size[] : memref<index>
        {body}
        gpu.terminator
      }}
      return
    }}"""
    out, size = np.zeros((len(lines), len(data)), data.dtype), np.zeros((), np.int64)
    brogue.jit(brogue.parse(text), opt_level=0).f(data, out, size)
    return out, int(size)


def spelled(array):
    return [repr(each) for each in np.asarray(array).tolist()]  # tells -0.0 from 0.0, and a NaN equals itself


@pytest.mark.parametrize("type", DTYPES)
def test_reductions(type):
    rng, is_float = np.random.default_rng(1), type.startswith("f")
    data = (
        rng.choice([-0.0, 0.0, -1.0, 1.0, 1.0, -1.0], 64)
        if is_float
        else rng.integers(-100, 100, 64) % (2 if type == "i1" else -200) + (type != "i1") * 99
    )
    data = data.astype(DTYPES[type])
    kinds = ON_FLOATS if is_float else ON_INTEGERS | ({"add": np.bitwise_xor} if type == "i1" else {})
    if is_float:
        data[[9, 20, 22]] = np.nan
    forms = ["subgroup_reduce {} %x", "subgroup_reduce {} %x cluster(size = 2, stride = 2)", "all_reduce {} %x {{}}"]
    rows, lanes = run(
        type, data, [f"%y = gpu.{form.format(kind)} : ({type}) -> {type}" for kind in kinds for form in forms]
    )
    groups = [lambda at: range(at - at % lanes, at - at % lanes + lanes), lambda at: (at, at ^ 2), lambda at: range(64)]
    expected = [
        [reduce(combine, data[list(group(at))]) for at in range(64)] for combine in kinds.values() for group in groups
    ]
    for at, (row, wanted) in enumerate(zip(rows, expected, strict=True)):
        assert spelled(row) == spelled(wanted), (list(kinds)[at // 3], forms[at % 3])


@pytest.mark.parametrize("count", [1, 13])
def test_a_reduction_with_a_body_keeps_the_order(count):
    line = """%y = gpu.all_reduce %x {
      ^bb0(%a: i32, %b: i32):
        %zero = arith.constant 0 : i32
        %empty = arith.cmpi eq, %b, %zero : i32
        cf.cond_br %empty, ^bb1(%a : i32), ^bb1(%b : i32)
      ^bb1(%last: i32):
        gpu.yield %last : i32
      } : (i32) -> i32"""
    data = np.int32([5, 0, 7, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0])[:count]
    assert (run("i32", data, [line])[0] == data[data != 0][-1]).all()


def test_shuffles():
    def valid_or_minus_one(op):
        return f"""%one = arith.constant 1 : i32
          %four = arith.constant 4 : i32
          %none = arith.constant -1 : i32
          %got, %valid = gpu.{op} : i32
          %y = arith.select %valid, %got, %none : i32"""

    ops = [f"shuffle {mode} %x, %one, %four" for mode in ("xor", "up", "down", "idx")] + ["rotate %x, 3, 4"]
    lines = [*map(valid_or_minus_one, ops), "%y = gpu.subgroup_broadcast %x, first_active_lane : i32"]
    lines += ["%two = arith.constant 2 : i32\n%y = gpu.subgroup_broadcast %x, specific_lane %two : i32"]
    lines += [
        f"%id = gpu.{op}\n%y = arith.index_cast %id : index to i32"
        for op in ("lane_id", "subgroup_id : index", "num_subgroups : index")
    ]
    rows, _ = run("i32", np.int32([10, 11, 12, 13]), lines)
    assert rows.tolist() == [
        [11, 10, 13, 12], [-1, 10, 11, 12], [11, 12, 13, -1], [11] * 4, [13, 10, 11, 12], [10] * 4, [12] * 4,
        [0, 1, 2, 3], [0] * 4, [1] * 4,
    ]  # fmt: skip


def test_a_shuffle_wider_than_a_subgroup_is_an_error():
    with pytest.raises(brogue.Error, match=r"'gpu\.rotate' op needs more lanes than the subgroups of this device have"):
        run("i32", np.int32([1]), ["%y, %valid = gpu.rotate %x, 1, 1024 : i32"])


KERNEL = """module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @sum(%rows: memref<?x4xf32, strided<[?, 2], offset: ?>>, %scale: f32, %sums: memref<?xf32>)
        workgroup(%tile: memref<4xf32, 3>) kernel {
      %row = gpu.block_id x
      %column = gpu.thread_id x
      %x = memref.load %rows[%row, %column] : memref<?x4xf32, strided<[?, 2], offset: ?>>
      memref.store %x, %tile[%column] : memref<4xf32, 3>
      gpu.barrier
      %y = memref.load %tile[%column] : memref<4xf32, 3>
      %most = gpu.subgroup_reduce maximumf %y cluster(size = 4) : (f32) -> f32
      %sum = gpu.all_reduce add %most {} : (f32) -> f32
      %scaled = arith.mulf %sum, %scale : f32
      memref.store %scaled, %sums[%row] : memref<?xf32>
      gpu.return
    }
  }
  func.func @f(%rows: memref<?x4xf32, strided<[?, 2], offset: ?>>, %scale: f32, %sums: memref<?xf32>, %n: index) {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    gpu.launch_func @kernels::@sum blocks in (%n, %c1, %c1) threads in (%c4, %c1, %c1)
      args(%rows : memref<?x4xf32, strided<[?, 2], offset: ?>>, %scale : f32, %sums : memref<?xf32>)
    return
  }
}"""


def validate(shader):
    done = subprocess.run(["spirv-val", "--target-env", "vulkan1.1", "-"], input=serialize(shader), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.needs("spirv-val")
@pytest.mark.parametrize("options", ["", "use-64bit-index"])
def test_a_module_of_kernels_becomes_a_shader(device, options):
    module = brogue.parse(KERNEL)
    run_passes(module, f"convert-gpu-to-spirv{{{options}}}")
    [shader] = module.walk(spirv.Module)
    assert shader.sym_name == "__spv__kernels"
    validate(shader)
    data, sums = np.arange(30, dtype=np.float32), np.zeros(3, np.float32)
    device.run(module, [data, sums], 3, push_constants=[1, 3, 10, 0.5])
    assert sums.tolist() == [14, 34, 54]


@pytest.mark.needs("spirv-val")
def test_the_shader_of_a_launch_is_valid():
    from brogue.conversions.gpu_to_vulkan.protocol import Kernel

    module = brogue.parse(KERNEL.replace("gpu.barrier", 'gpu.printf "%f", %x : f32'))
    run_passes(module, "convert-gpu-to-vulkan")
    [held] = [op for op in module.walk() if op.name == "memref.global"]
    [shader] = brogue.parse(Kernel.decode(bytes(held.initial_value.values())[:-1]).code).walk(spirv.Module)
    validate(shader)


def test_a_kernel_needs_the_size_of_its_blocks():
    with pytest.raises(brogue.Error, match=r"3:5: error: 'gpu\.func' op needs the size of its blocks"):
        run_passes(brogue.parse(KERNEL.replace("threads in (%c4", "threads in (%n")), "convert-gpu-to-spirv")
