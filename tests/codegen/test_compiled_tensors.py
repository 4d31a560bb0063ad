"""What the tensor compiler promises in the JIT: special numbers, threads, the plain path beside it, and the cache."""

import gc
import re
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import brogue
from brogue.dialects import llvm
from brogue.passes import run_passes
from brogue.support import progress
from brogue.targets.cpu import compile_object, compiler, load_object, machine, tensors


def numbers(*shape, seed=0):
    return np.random.default_rng(seed).integers(-3, 4, shape).astype("f4")


def product(m, k, n, weights=None):
    a, b, c = (f"tensor<{rows}x{columns}xf32>" for rows, columns in ((m, k), (k, n), (m, n)))
    constant = "" if weights is None else f'%b = arith.constant dense<"0x{weights.tobytes().hex()}"> : {b}'
    return brogue.parse(f"""
        func.func @main(%a: {a}{"" if constant else f", %b: {b}"}) -> {c} {{
          {constant}
          %zeros = arith.constant dense<0.0> : {c}
          %c = linalg.matmul ins(%a, %b : {a}, {b}) outs(%zeros : {c}) -> {c}
          %d = arith.addf %c, %c : {c}
          %e = arith.mulf %c, %d : {c}
          return %e : {c}
        }}""")


def reduction(op, first, shape, axis):
    whole, rest = f"tensor<{shape[0]}x{shape[1]}xf32>", f"tensor<{shape[1 - axis]}xf32>"
    return brogue.jit(
        brogue.parse(f"""
        func.func @main(%x: {whole}) -> {rest} {{
          %first = arith.constant dense<{first}> : {rest}
          %r = linalg.reduce {{ {op} }} ins(%x : {whole}) outs(%first : {rest}) dimensions = [{axis}]
          return %r : {rest}
        }}""")
    ).main


@pytest.mark.parametrize("threads", [1, 3])
def test_a_product_too_large_for_the_cache_from_several_callers(threads, monkeypatch):
    monkeypatch.setattr("brogue.codegen.writing.program._LEAST_RESIDENT", 0)
    function, b = brogue.jit(product(50, 700, 150), threads=threads).main, numbers(700, 150)
    inputs = [numbers(50, 700, seed=seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda a: function(a, b), inputs))
    for a, got in zip(inputs, results, strict=True):
        np.testing.assert_array_equal(got, 2 * (a @ b) ** 2)


@pytest.mark.parametrize(("rows", "columns"), [(61, 4000), (62, 4000)])
def test_threads_change_no_bit_where_one_thread_would_work_in_stripes(rows, columns):
    whole, row, column = f"tensor<{rows}x{columns}xf32>", f"tensor<{columns}xf32>", f"tensor<{rows}xf32>"
    module = brogue.parse(f"""
        func.func @main(%x: {whole}, %w: {row}) -> ({whole}, {column}) {{
          %zeros = arith.constant dense<0.0> : {column}
          %e = math.exp %x : {whole}
          %s = linalg.matvec ins(%e, %w : {whole}, {row}) outs(%zeros : {column}) -> {column}
          return %e, %s : {whole}, {column}
        }}""")
    x, w = numbers(rows, columns), numbers(columns, seed=1) ** 2
    alone, shared = (brogue.jit(module, threads=threads).main(x, w)[1] for threads in (1, 2))
    np.testing.assert_allclose(alone, np.exp(x.astype("f8")) @ w, 1e-5)
    np.testing.assert_array_equal(alone, shared)


@pytest.mark.parametrize("axis", [0, 1])
def test_reductions_keep_nans_and_signed_zeros(axis):
    x = np.full((37, 37), -0.0, "f4")
    x[3, 3], x[36, 36] = np.nan, 0.0
    wanted = np.diag(x)
    for op, first in (("arith.addf", "-0.0"), ("arith.maximumf", "-1.0")):
        got = reduction(op, first, x.shape, axis)(x)
        np.testing.assert_array_equal(got, wanted)
        np.testing.assert_array_equal(np.signbit(got[4:]), np.signbit(wanted[4:]))


@pytest.mark.parametrize(("shape", "axis"), [((2, 1_000_003), 1), ((200_003, 16), 0)])
def test_a_long_sum_stays_accurate(shape, axis):
    got = reduction("arith.addf", "0.0", shape, axis)(np.full(shape, 0.1, "f4"))
    np.testing.assert_allclose(got, shape[axis] * 0.1, rtol=2e-5)


@pytest.mark.parametrize("predicate", ["ogt", "oge", "ugt"])
def test_an_argmax_treats_ties_and_nans_as_its_payload_does(predicate):
    module = brogue.parse(f"""
        func.func @main(%x: tensor<40x70xf32>) -> tensor<40xi32> {{
          %least = arith.constant dense<-9.0> : tensor<40xf32>
          %none = arith.constant dense<-1> : tensor<40xi32>
          %r:2 = linalg.generic {{iterator_types = ["parallel", "reduction"], indexing_maps = [
              affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>]}}
              ins(%x : tensor<40x70xf32>) outs(%least, %none : tensor<40xf32>, tensor<40xi32>) {{
          ^bb0(%new: f32, %best: f32, %place: i32):
            %j = linalg.index 1 : index
            %here = arith.index_cast %j : index to i32
            %wins = arith.cmpf {predicate}, %new, %best : f32
            %value = arith.select %wins, %new, %best : f32
            %at = arith.select %wins, %here, %place : i32
            linalg.yield %value, %at : f32, i32
          }} -> (tensor<40xf32>, tensor<40xi32>)
          return %r#1 : tensor<40xi32>
        }}""")
    x = numbers(40, 70)
    x[x == -3], x[0] = np.nan, -10
    np.testing.assert_array_equal(brogue.jit(module).main(x), brogue.jit(module, opt_level=0).main(x))


def test_a_reshape_that_cuts_a_transposed_tensor_unevenly():
    module = brogue.parse("""
        func.func @main(%x: tensor<7x18xf32>) -> tensor<63x2xf32> {
          %room = tensor.empty() : tensor<18x7xf32>
          %t = linalg.transpose ins(%x : tensor<7x18xf32>) outs(%room : tensor<18x7xf32>) permutation = [1, 0]
          %flat = tensor.collapse_shape %t [[0, 1]] : tensor<18x7xf32> into tensor<126xf32>
          %r = tensor.expand_shape %flat [[0, 1]] output_shape [63, 2] : tensor<126xf32> into tensor<63x2xf32>
          return %r : tensor<63x2xf32>
        }""")
    x = np.arange(126, dtype="f4").reshape(7, 18)
    np.testing.assert_array_equal(brogue.jit(module).main(x), x.T.reshape(63, 2))


def test_other_ops_and_recursion_take_the_plain_path():
    code = brogue.jit(
        brogue.parse("""
        func.func @main(%x: tensor<20xf32>, %depth: index) -> tensor<20xf32> {
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %twice = arith.addf %x, %x : tensor<20xf32>
          %is_deep = arith.cmpi sgt, %depth, %zero : index
          %inner = scf.if %is_deep -> tensor<20xf32> {
            %less = arith.subi %depth, %one : index
            %r = func.call @main(%twice, %less) : (tensor<20xf32>, index) -> tensor<20xf32>
            scf.yield %r : tensor<20xf32>
          } else {
            scf.yield %x : tensor<20xf32>
          }
          %part = tensor.extract_slice %twice[0] [%depth] [1] : tensor<20xf32> to tensor<?xf32>
          %mixed = tensor.insert_slice %part into %inner[1] [%depth] [1] : tensor<?xf32> into tensor<20xf32>
          %sum = arith.addf %mixed, %twice : tensor<20xf32>
          return %sum : tensor<20xf32>
        }""")
    )

    def wanted(x, depth):
        mixed = wanted(2 * x, depth - 1) if depth else x.copy()
        mixed[1 : 1 + depth] = 2 * x[:depth]
        return mixed + 2 * x

    np.testing.assert_array_equal(code.main(numbers(20), 4), wanted(numbers(20), 4))


def test_complex_numbers_are_compiled_as_their_parts():
    module = brogue.parse("""
        !whole = tensor<6x6xcomplex<f32>>
        !part = tensor<5x6xcomplex<f32>>
        func.func @main(%x: !whole, %count: index) -> !whole {
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %start = arith.constant dense<(1.0, -1.0)> : !whole
          %r = scf.for %i = %zero to %count step %one iter_args(%z = %x) -> !whole {
            %product = linalg.matmul ins(%z, %x : !whole, !whole) outs(%start : !whole) -> !whole
            %corner = tensor.extract %z[%i, %zero] : !whole
            %part = tensor.extract_slice %product[1, 0] [5, 6] [1, 1] : !whole to !part
            %padded = tensor.pad %part low[0, 0] high[1, 0] {
            ^bb0(%a: index, %b: index):
              tensor.yield %corner : complex<f32>
            } : !part to !whole
            scf.yield %padded : !whole
          }
          return %r : !whole
        }""")
    x = z = numbers(6, 6) + 1j * numbers(6, 6, seed=1)
    for i in range(2):
        z = np.vstack([(z @ x + (1 - 1j))[1:], np.full(6, z[i, 0])])
    np.testing.assert_array_equal(brogue.jit(module).main(x, 2), z)
    run_passes(module, "compile-tensors")
    assert "scf.for" not in str(module).partition("func.func @main")[2]


def test_the_cache_has_the_code_but_not_the_weights(monkeypatch, tmp_path):
    monkeypatch.setenv("BROGUE_CACHE_DIR", str(tmp_path))
    texts, optimize = [], machine.optimize
    monkeypatch.setattr(machine, "optimize", lambda text, *rest: texts.append(text) or optimize(text, *rest))
    a = numbers(3, 200)
    for seed in (1, 2):
        weights = numbers(200, 300, seed=seed)
        np.testing.assert_array_equal(brogue.jit(product(3, 200, 300, weights)).main(a), 2 * (a @ weights) ** 2)
    assert len(texts) == 1 and len(texts[0]) < weights.nbytes / 4


def test_the_cache_follows_a_lowering_that_has_changed(monkeypatch, tmp_path):
    monkeypatch.setenv("BROGUE_CACHE_DIR", str(tmp_path))
    a, b = numbers(3, 5), numbers(5, 4)
    np.testing.assert_array_equal(brogue.jit(product(3, 5, 4)).main(a, b), 2 * (a @ b) ** 2)
    lower = compiler._lower

    def with_sums_last(module, *rest):
        lower(module, *rest)
        for op in list(module.walk(llvm.FMul)):
            if op.rhs.op is not None and op.rhs.op.name == "llvm.fadd":
                op.result.replace_uses_with(op.rhs)

    monkeypatch.setattr(compiler, "_lower", with_sums_last)
    np.testing.assert_array_equal(brogue.jit(product(3, 5, 4)).main(a, b), 2 * (a @ b))


def test_an_arena_goes_with_the_last_function(monkeypatch):
    monkeypatch.setattr("brogue.codegen.writing.program._LEAST_RESIDENT", 0)
    module, a, b = product(50, 700, 150), numbers(50, 700), numbers(700, 150)
    arenas, memory_for = [], tensors._memory_for

    def watched(variable):
        array = memory_for(variable)
        arenas.extend([] if array is None else [weakref.ref(array)])
        return array

    monkeypatch.setattr(tensors, "_memory_for", watched)
    gc.disable()
    try:
        function = brogue.jit(module).main
        result = function(a, b)
        assert [each() is None for each in arenas] == [False]
        del function
        assert arenas[0]() is None
    finally:
        gc.enable()
    np.testing.assert_array_equal(result, 2 * (a @ b) ** 2)


@pytest.mark.parametrize(
    ("host", "instruction"),
    [
        (("x86_64-unknown-linux-gnu", "haswell", "+avx,+avx2,+fma"), r"vfmadd\w+ps.*ymm"),
        (("x86_64-unknown-linux-gnu", "skylake-avx512", "+avx,+avx2,+fma,+avx512f"), r"vfmadd\w+ps.*zmm"),
        (("aarch64-unknown-linux-gnu", "neoverse-n1", "+neon"), r"fmla\s+v\d+\.4s"),
    ],
)
def test_products_use_the_vectors_of_each_cpu(monkeypatch, host, instruction):
    binding = machine.require("llvmlite.binding")
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    listings = []
    monkeypatch.setattr(machine, "host", lambda: host)
    monkeypatch.setattr(machine, "to_object", lambda *given: listings.append(machine.to_assembly(*given)) or b"")
    compile_object(product(13, 31, 37))
    assert re.search(instruction, listings[0])


def test_code_grows_linearly_with_the_results(monkeypatch):
    monkeypatch.setenv("BROGUE_CACHE_DIR", "")
    texts, optimize = [], machine.optimize
    monkeypatch.setattr(machine, "optimize", lambda text, *rest: texts.append(text) or optimize(text, *rest))
    for count in (10, 30):
        type, ats = "tensor<3x5xf32>", range(count)
        arguments, types = ", ".join(f"%x{at}: {type}" for at in ats), ", ".join([type] * count)
        squares = "\n".join(f"%y{at} = arith.mulf %x{at}, %x{at} : {type}" for at in ats)
        results = ", ".join(f"%y{at}" for at in ats)
        module = brogue.parse(f"func.func @main({arguments}) -> ({types}) {{ {squares} return {results} : {types} }}")
        given = numbers(count, 3, 5)
        np.testing.assert_array_equal(brogue.jit(module).main(*given), given**2)
    assert len(texts[1]) < 3.3 * len(texts[0])


def test_a_public_function_that_another_calls():
    code = brogue.jit(
        brogue.parse("""
        func.func @pair(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) attributes {no_inline} {
          %y = arith.mulf %x, %x : tensor<3xf32>
          return %y, %x : tensor<3xf32>, tensor<3xf32>
        }
        func.func @main(%unused: f32, %x: tensor<3xf32>, %n: i32) -> (i32, tensor<3xf32>) {
          %y:2 = call @pair(%x) : (tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>)
          return %n, %y#0 : i32, tensor<3xf32>
        }""")
    )
    x = np.array([1, 2, 3], "f4")
    n, y = code.main(0.5, x, -7)
    assert (n, y.tolist()) == (-7, [1, 4, 9])
    np.testing.assert_array_equal(code.pair(x), [[1, 4, 9], [1, 2, 3]])


def test_a_transposed_convolution_has_no_terms_between_the_pixels():
    module = brogue.parse("""
        func.func @main(%x: tensor<1x1x3xf32>, %w: tensor<1x1x3xf32>) -> tensor<1x1x5xf32> {
          %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
              window = {pad = [[1, 1]], lhs_dilate = [2]} {batch_group_count = 1, feature_group_count = 1}
              : (tensor<1x1x3xf32>, tensor<1x1x3xf32>) -> tensor<1x1x5xf32>
          return %y : tensor<1x1x5xf32>
        }""")
    got = brogue.jit(module).main(np.array([[[1, 2, 4]]], "f4"), np.array([[[1, np.inf, 1]]], "f4"))
    assert got.ravel().tolist() == [np.inf, 3, np.inf, 6, np.inf]


def test_a_stored_object_has_its_weights():
    a, weights = numbers(3, 5), numbers(5, 20)
    code = load_object(compile_object(product(3, 5, 20, weights)))
    np.testing.assert_array_equal(code.main(a), 2 * (a @ weights) ** 2)


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_long_compile_shows_progress(monkeypatch, capsys, is_shown):
    monkeypatch.setenv("BROGUE_CACHE_DIR", "")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.001)
    brogue.jit(product(8, 8, 8), progress=is_shown)
    assert ("compiling tensors: [" in capsys.readouterr().err) == is_shown


@pytest.mark.parametrize("threads", [0, 1.5, "2", 5000])
def test_a_bad_number_of_threads(threads):
    with pytest.raises(brogue.Error, match="threads"):
        brogue.jit(product(8, 8, 8), threads=threads)
