"""Host functions with launches, through `brogue.jit`."""

import os
import subprocess
import sys

import numpy as np
import pytest

import brogue
from brogue.targets.cpu import compile_object, load_object

pytestmark = pytest.mark.needs("vulkan-device")

CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 2, 4, 8, 64))
STRIDED = "memref<?x?xf32, strided<[?, ?], offset: ?>>"


def launch(body, grid="%c1, %c1", block="%c1, %c1", extra="", prefix=""):
    (gx, gy), (bx, by) = grid.split(", "), block.split(", ")
    return f"""gpu.launch {prefix} blocks(%bx, %by, %bz) in (%gx = {gx}, %gy = {gy}, %gz = %c1)
        threads(%tx, %ty, %tz) in (%sx = {bx}, %sy = {by}, %sz = %c1) {extra} {{
      {body}
      gpu.terminator
    }}\n"""


def function(arguments, body, before=""):
    return f"{before}\nfunc.func @f({arguments}) {{\n{CONSTANTS}{body}\nreturn\n}}"


def compiled(arguments, body, before=""):
    return brogue.jit(brogue.parse(function(arguments, body, before)), opt_level=0).f


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def test_ids_and_sizes_with_a_block_size_that_the_call_gives():
    body = """%x = gpu.global_id x
      %y = gpu.global_id y
      %g = arith.muli %gx, %c64 : index
      %s = arith.muli %sx, %c8 : index
      %0 = arith.addi %g, %s : index
      %1 = arith.addi %0, %tx : index
      %2 = arith.subi %1, %by : index
      memref.store %2, %out[%y, %x] : memref<?x?xindex>"""
    f = compiled("%out: memref<?x?xindex>, %n: index", launch(body, "%c4, %c2", "%n, %c2"))
    for n in (3, 5):
        out = np.zeros((4, 4 * n), np.int64)
        f(out, n)
        y, x = np.indices(out.shape)
        assert (out == 4 * 64 + 8 * n + x % n - y // 2).all()


def test_scalars_and_vectors_of_each_width():
    casts = {"i1": "uitofp", "i8": "sitofp", "i16": "sitofp", "i32": "sitofp", "i64": "sitofp"}
    casts |= {"f16": "extf", "f32": "extf"}
    body = "%lane = vector.extract %v[1, 0] : f64 from vector<2x2xf64>\nmemref.store %lane, %out[%c8] : memref<9xf64>\n"
    for at, (type, cast) in enumerate(casts.items()):
        body += f"""%x{at} = arith.{cast} %{type} : {type} to f64
          %at{at} = arith.constant {at} : index
          memref.store %x{at}, %out[%at{at}] : memref<9xf64>\n"""
    arguments = ", ".join(f"%{type}: {type}" for type in [*casts, "f64"])
    f = compiled(
        f"%out: memref<9xf64>, {arguments}", "%v = vector.broadcast %f64 : f64 to vector<2x2xf64>\n" + launch(body)
    )
    out, numbers = np.zeros(9), [True, -3, -300, -70_000, -(1 << 40), -1.5, 2.25]
    f(out, *numbers, 1e100)
    assert out.tolist() == [*numbers, 0, 1e100]


def copier():
    body = f"""%n = memref.dim %from, %c0 : {STRIDED}
      %m = memref.dim %from, %c1 : {STRIDED}
      scf.for %i = %c0 to %n step %c1 {{
        scf.for %j = %c0 to %m step %c1 {{
          %x = memref.load %from[%i, %j] : {STRIDED}
          %y = memref.load %to[%i, %j] : {STRIDED}
          %z = arith.addf %x, %y : f32
          memref.store %z, %to[%i, %j] : {STRIDED}
        }}
      }}"""
    return compiled(f"%from: {STRIDED}, %to: {STRIDED}", launch(body))


def test_views_that_overlap_see_each_other():
    f, rng = copier(), np.random.default_rng(0)
    for _ in range(40):
        rows, columns = rng.integers(0, 4, 2)
        picks = [
            (slice(start, None, step), slice(None, None, across), flip)
            for start, step, across, flip in zip(
                rng.integers(0, 3, 2),
                rng.integers(1, 3, 2),
                rng.choice([-2, -1, 1, 2], 2),
                rng.integers(0, 2, 2),
                strict=True,
            )
        ]
        found, expected = (np.arange(81, dtype=np.float32).reshape(9, 9) for _ in range(2))

        def views(whole, picks=picks, rows=rows, columns=columns):
            return [(whole.T if flip else whole)[down, across][:rows, :columns] for down, across, flip in picks]

        f(*views(found))
        source, target = views(expected)
        for at in np.ndindex(source.shape):
            target[at] += source[at]
        assert (found == expected).all()


def test_an_array_that_is_only_read_may_be_read_only():
    source, target = np.broadcast_to(np.float32(2), (2, 3)), np.ones((2, 3), np.float32)
    f = copier()
    f(source, target)
    assert (target == 3).all()
    with pytest.raises(ValueError, match="read-only"):
        f(target, source)


def test_memrefs_of_different_types_may_overlap():
    body = """%words = memref.view %bytes[%c4][] : memref<16xi8> to memref<2xi32>\n""" + launch(
        """%ones = arith.constant -1 : i32
        memref.store %ones, %words[%c1] : memref<2xi32>
        %byte = memref.load %bytes[%c8] : memref<16xi8>
        memref.store %byte, %bytes[%c0] : memref<16xi8>"""
    )
    data = np.zeros(16, np.int8)
    compiled("%bytes: memref<16xi8>", body)(data)
    assert np.flatnonzero(data).tolist() == [0, 8, 9, 10, 11]


def test_a_memref_that_was_taken_apart_on_the_host():
    body = """%part = memref.subview %data[2] [4] [1] : memref<8xi64> to memref<4xi64, strided<[1], offset: 2>>
      %base, %o, %n, %s = memref.extract_strided_metadata %part
        : memref<4xi64, strided<[1], offset: 2>> -> memref<i64>, index, index, index\n""" + launch(
        """%two = memref.reinterpret_cast %base to offset: [3], sizes: [2], strides: [2]
          : memref<i64> to memref<2xi64, strided<[2], offset: 3>>
        %one = arith.constant 1 : i64
        memref.store %one, %two[%tx] : memref<2xi64, strided<[2], offset: 3>>""",
        block="%c2, %c1",
    )
    data = np.zeros(8, np.int64)
    compiled("%data: memref<8xi64>", body)(data)
    assert np.flatnonzero(data).tolist() == [3, 5]


def test_buffers_on_the_device_and_tokens_in_a_loop():
    on_device = "memref<?xf32, #gpu.address_space<global>>"
    step = launch(
        f"""%x = memref.load %d[%bx] : {on_device}
        %y = memref.load %e[%bx] : memref<?xf32, 1>
        %z = arith.addf %x, %y : f32
        memref.store %z, %d[%bx] : {on_device}""",
        "%n, %c1",
        prefix="async [%before]",
    )
    body = f"""%n = memref.dim %data, %c0 : memref<?xf32>
      %any = memref.cast %data : memref<?xf32> to memref<*xf32>
      %first = arith.constant 0 : i32
      gpu.set_default_device %first
      gpu.host_register %any : memref<*xf32>
      %t0 = gpu.wait async
      %d, %t1 = gpu.alloc async [%t0] (%n) : {on_device}
      %e = gpu.alloc host_shared (%n) : memref<?xf32, 1>
      %t2 = gpu.memcpy async [%t1] %d, %data : {on_device}, memref<?xf32>
      gpu.memset %e, %by_ : memref<?xf32, 1>, f32
      %t3 = scf.for %i = %c0 to %c4 step %c1 iter_args(%before = %t2) -> !gpu.async.token {{
        %after = {step}
        scf.yield %after : !gpu.async.token
      }}
      gpu.wait [%t3]
      gpu.memcpy %data, %d : memref<?xf32>, {on_device}
      %t4 = gpu.dealloc async %d : {on_device}
      gpu.dealloc %e : memref<?xf32, 1>
      gpu.host_unregister %any : memref<*xf32>"""
    f, data = compiled("%data: memref<?xf32>, %by_: f32", body), np.arange(5, dtype=np.float32)
    f(data, 0.5)
    assert data.tolist() == [2, 3, 4, 5, 6]
    f(data[:0], 0.5)  # an empty grid


def test_workgroup_private_and_dynamic_memory():
    shared = "#gpu.address_space<workgroup>"
    body = f"""%x = memref.load %data[%tx] : memref<8xf32>
      %bytes = gpu.dynamic_shared_memory : memref<?xi8, {shared}>
      %tail = memref.view %bytes[%c8][] : memref<?xi8, {shared}> to memref<8xf32, {shared}>
      %all = memref.view %bytes[%c0][] : memref<?xi8, {shared}> to memref<10xi32, {shared}>
      memref.store %x, %own[%c1] : memref<2xf32, 5>
      memref.store %x, %tile[%tx] : memref<8xf32, {shared}>
      memref.store %x, %tail[%tx] : memref<8xf32, {shared}>
      gpu.barrier
      %other = arith.xori %tx, %c1 : index
      %a = memref.load %tile[%other] : memref<8xf32, {shared}>
      %bits = memref.load %all[%c4] : memref<10xi32, {shared}>
      %b = arith.bitcast %bits : i32 to f32
      %c = memref.load %own[%c1] : memref<2xf32, 5>
      %ab = arith.mulf %a, %b : f32
      %abc = arith.addf %ab, %c : f32
      memref.store %abc, %data[%tx] : memref<8xf32>"""
    extra = (
        f"dynamic_shared_memory_size %size workgroup(%tile: memref<8xf32, {shared}>) private(%own: memref<2xf32, 5>)"
    )
    f = compiled("%data: memref<8xf32>, %size: i32", launch(body, block="%c8, %c1", extra=extra))
    data = np.arange(8, dtype=np.float32)
    f(data, 40)
    assert data.tolist() == [(x ^ 1) * 2 + x for x in range(8)]
    with pytest.raises(brogue.Error, match="out of bounds"):
        f(data, 36)


def test_calls_and_globals():
    before = """memref.global "private" @counts : memref<4xindex> = dense<10>
      func.func private @id() -> index {
        %id = gpu.thread_id x
        return %id : index
      }
      func.func private @outer() -> index {
        %id = call @id() : () -> index
        return %id : index
      }"""
    body = launch(
        """%i = func.call @outer() : () -> index
        %counts = memref.get_global @counts : memref<4xindex>
        %old = memref.load %counts[%i] : memref<4xindex>
        %new = arith.addi %old, %i : index
        memref.store %new, %counts[%i] : memref<4xindex>""",
        block="%c4, %c1",
    )
    body += (
        "%g = memref.get_global @counts : memref<4xindex>\nmemref.copy %g, %out : memref<4xindex> to memref<4xindex>"
    )
    f, out = compiled("%out: memref<4xindex>", body, before), np.zeros(4, np.int64)
    f(out)
    f(out)
    assert out.tolist() == [10, 12, 14, 16]


FILL = function(
    "%out: memref<?xindex>, %n: index, %threads: index",
    launch(
        """%ok = arith.cmpi ne, %gx, %c2 : index
        cf.assert %ok, "not two"
        memref.store %bx, %out[%bx] : memref<?xindex>""",
        "%n, %c1",
        "%threads, %c1",
    ),
)


def test_a_grid_larger_than_the_device_allows_and_stored_code():
    out = np.zeros(140_000, np.int64)
    load_object(compile_object(brogue.parse(FILL))).f(out, len(out), 1)
    assert (out == np.arange(len(out))).all()


def test_a_failed_launch_is_located_and_changes_nothing():
    f, out = brogue.jit(brogue.parse(FILL)).f, np.full(4, 7)
    for arguments, part, message in [
        ((5, 1), "memref.store", "'memref.store' op is out of bounds"),
        ((2, 1), "cf.assert", "'cf.assert' op failed: not two"),
        ((-1, 1), "gpu.launch", "must not be negative"),
        ((4, 1 << 40), "gpu.launch", "maxComputeWorkGroupSize"),
    ]:
        with pytest.raises(brogue.Error, match=rf"^<string>:{line_of(FILL, part)}:\d+: error: .*{message}"):
            f(out, *arguments)
        assert (out == 7).all()
    f(out, 4, 1)
    assert out.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("vector.print %tx : index", "'vector.print' op cannot be lowered to SPIR-V"),
        ('gpu.printf "%s", %tx : index', "'%s' cannot print an integer"),
        ('gpu.printf "%d %d", %tx : index', "takes 2 argument"),
        ("%x = gpu.cluster_id x\n%y = arith.addi %x, %x : index", "Vulkan has no clusters"),
    ],
)
def test_what_cannot_run_is_refused_when_it_is_compiled(body, message):
    text = function("", launch(body))
    with pytest.raises(brogue.Error, match=rf"^<string>:{line_of(text, body)}:.*{message}"):
        brogue.jit(brogue.parse(text))


def test_a_nested_launch_of_a_kernel_is_checked():
    text = """module attributes {gpu.container_module} {
      gpu.module @m { gpu.func @k(%x: i32) kernel attributes {known_block_size = array<i32: 2, 1, 1>} { gpu.return } }
      func.func @f(%go: i1, %n: index, %x: i32) {
        scf.if %go { gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) ARGUMENTS }
        return
      }
    }"""
    with pytest.raises(brogue.Error, match="got 0 kernel operands but expected 1"):
        brogue.jit(brogue.parse(text.replace("ARGUMENTS", "")))
    with pytest.raises(brogue.Error, match=r"needs blocks of the size \[2, 1, 1\], not \[1, 1, 1\]"):
        brogue.jit(brogue.parse(text.replace("ARGUMENTS", "args(%x : i32)"))).f(True, 1, 0)


def test_the_command_prints_in_order_and_reports_a_missing_device(tmp_path):
    body = """%x = arith.constant -2 : i8
      %y = arith.constant 1.5 : f32
      gpu.printf "%ld%% %d %u %5.2f\\n", %gx, %x, %x, %y : index, i8, i8, f32"""
    text = function("", f"vector.print %c1 : index\n{launch(body, '%c2, %c1')}vector.print %c8 : index")
    (tmp_path / "main.mlir").write_text(text)
    command = [sys.executable, "-m", "brogue", "run", "main.mlir", "-e", "f"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert ran.stdout == "1\n" + "2% -2 4294967294  1.50\n" * 2 + "8\n", ran.stderr
    hidden = os.environ | dict.fromkeys(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"], str(tmp_path / "none.json"))
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=hidden, check=False)
    assert ran.returncode == 1
    assert (
        f"main.mlir:{line_of(text, 'gpu.launch')}:1: error: cannot launch 'f_kernel': there is no Vulkan" in ran.stderr
    )
