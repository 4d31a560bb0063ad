"""Calling a model: its inputs, the cache, progress, threads and the command."""

import gc
import subprocess
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import brogue
from brogue.arrays import resource_from_numpy, to_numpy
from brogue.dialects import pd
from brogue.frontends.paddle import import_model, load
from brogue.passes import run_passes
from brogue.support import progress
from brogue.targets.cpu import machine
from pd_reference import ACTIVATIONS, evaluate, relative_error

TINY = Path(__file__).parents[3] / "examples" / "paddle" / "tiny.json"
IMAGES = np.random.default_rng(0).standard_normal((5, 1, 8, 8), np.float32)
LOOKUP = """
func.func @main(%a: tensor<?xi64>, %b: tensor<?xi1>) -> (tensor<?x2xf32>, tensor<?xi1>) {
  %ids = pd.feed "ids" %a : tensor<?xi64>
  %flags = pd.feed "flags" %b : tensor<?xi1>
  %w = pd.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %rows = pd.lookup_table_v2 %w, %ids : (tensor<2x2xf32>, tensor<?xi64>) -> tensor<?x2xf32>
  %named = pd.fetch "rows" %rows : tensor<?x2xf32>
  %set = pd.cast %ids : (tensor<?xi64>) -> tensor<?xi1>
  %same = pd.equal %set, %flags : (tensor<?xi1>, tensor<?xi1>) -> tensor<?xi1>
  return %named, %same : tensor<?x2xf32>, tensor<?xi1>
}"""


@pytest.fixture
def compiles(monkeypatch, tmp_path):
    """An empty cache, and the modules that have been made into machine code."""
    monkeypatch.setenv("BROGUE_CACHE_DIR", str(tmp_path))
    seen, original = [], machine.to_object
    monkeypatch.setattr(machine, "to_object", lambda module, level: seen.append(module) or original(module, level))
    return seen


def unary_model(op, type="tensor<?xf32>"):
    return load(brogue.parse(f"func.func @main(%x: {type}) -> {type} {{ %y = pd.{op} : {type}  return %y : {type} }}"))


def test_exp_reaches_the_least_float():
    x = np.linspace(-110, -80, 301, dtype=np.float32)
    np.testing.assert_allclose(unary_model("exp %x")(x), np.exp(x.astype(float)), rtol=1e-6, atol=2.0**-149)


def test_a_long_sum_stays_accurate():
    text = """func.func @main(%x: tensor<?xf32>) -> tensor<f32> {
      %y = pd.reduce_sum %x {dim = array<i64: 0>} : (tensor<?xf32>) -> tensor<f32>
      return %y : tensor<f32>
    }"""
    assert load(brogue.parse(text))(np.full(5_000_003, 0.1, np.float32)) == pytest.approx(500_000.3, rel=2e-5)


@pytest.mark.parametrize(
    ("op", "exact"),
    [("exp %x", np.exp), ("tanh %x", np.tanh), ("sigmoid %x", lambda x: 1 / (1 + np.exp(-x)))],
)
def test_polynomials_are_accurate_at_every_scale(op, exact):
    sizes = np.geomspace(1e-20, 80, 4001, dtype=np.float32)
    x = np.concatenate([sizes, -sizes, np.float32([0, 88.7, -1e30, 1e30, np.inf, -np.inf, np.nan])])
    with np.errstate(over="ignore"):
        np.testing.assert_allclose(unary_model(op)(x), exact(x.astype(float)), rtol=1e-6, atol=1e-37)


@pytest.mark.parametrize(("op", "name"), [("gelu %x", "gelu"), ("gelu %x {approximate = true}", "gelu_tanh")])
def test_gelu_is_accurate(op, name):
    x = np.linspace(-20, 20, 4001, dtype=np.float32)
    np.testing.assert_allclose(unary_model(op)(x), ACTIVATIONS[name](x.astype(float)), rtol=1e-6, atol=5e-7)


def test_a_nan_comes_through():
    images = IMAGES[:2].copy()
    images[1, 0, 0, 0] = np.nan
    assert np.isnan(load(TINY)(images)).all(1).tolist() == [False, True]


def test_inputs_go_in_order_or_by_name():
    model = load(brogue.parse(LOOKUP))
    assert (model.input_names, model.output_names) == (("ids", "flags"), ("rows", "#1"))
    for rows, same in (model([1, 0], [True, True]), model(flags=[True, True], ids=np.int32([1, 0]))):
        assert rows.tolist() == [[3, 4], [1, 2]] and same.tolist() == [True, False]


def test_any_layout_and_float_type_is_taken_and_left_unchanged():
    model, wide = load(TINY), np.asfortranarray(IMAGES.astype(">f8"))
    wide.flags.writeable = False
    first = model(wide)
    assert np.array_equal(model(IMAGES[::-1]), first[::-1]) and first.std() > 0


@pytest.mark.parametrize(
    ("inputs", "named", "message"),
    [
        ([[0]], {}, r"takes each of the inputs \['ids', 'flags'\] once, but got 1"),
        ([[0]], {"ids": [0]}, "takes each of the inputs"),
        ([[0]], {"flag": [True]}, "no input 'flag'.*'flags'"),
        ([[0.5], [True]], {}, "the input 'ids' must have the dtype int64, but got float64"),
        ([[[0]], [True]], {}, r"the input 'ids' must have the shape \[\?\], but got \[1, 1\]"),
        ([[0, [0]], [True]], {}, "the input 'ids' is not an array"),
        ([np.int64([]), np.bool_([])], {}, "has no elements"),
        ([[0, 1], [True] * 3], {}, r"cannot broadcast \[2\] and \[3\]"),
        ([[2], [True]], {}, "<string>:6:11: error: .*'pd.lookup_table_v2' op got an id that is not the number of"),
        ([[-1], [True]], {}, "got an id that is not"),
    ],
)
def test_bad_inputs_are_errors_and_do_no_harm(inputs, named, message):
    model = load(brogue.parse(LOOKUP))
    with pytest.raises(brogue.Error, match=message):
        model(*inputs, **named)
    assert model([1], [True])[0].tolist() == [[3, 4]]


def binary_model(op, first, second, result):
    call = f"%z = pd.{op.replace(' ', ' %x, %y ', 1)}: (tensor<{first}>, tensor<{second}>) -> tensor<{result}>"
    head = f"func.func @main(%x: tensor<{first}>, %y: tensor<{second}>) -> tensor<{result}>"
    return brogue.parse(f"{head} {{ {call}  return %z : tensor<{result}> }}")


def test_an_index_counts_from_the_end_and_is_checked():
    model = load(binary_model("gather {axis = 0}", "3xui8", "2xi32", "2xui8"))
    x = np.uint8([7, 8, 200])
    assert model(x, np.int32([-1, -3])).tolist() == [200, 7]
    for index in (3, -4, 1 << 30):
        with pytest.raises(brogue.Error, match="'pd.gather' op got an index that is out of range for a size of 3"):
            model(x, np.int32([0, index]))


def test_an_integer_division_never_traps():
    model, least = load(binary_model("elementwise_floordiv ", "3xi64", "3xi64", "3xi64")), -(1 << 63)
    assert model([least, -7, 7], [-1, 2, -2]).tolist() == [least, -4, -4]
    with pytest.raises(brogue.Error, match="divided an integer by zero"):
        model([1, 2, 3], [1, 0, 1])


def test_the_jit_takes_a_static_model_and_sums_f16_in_f32():
    x = np.ones((1, 4000), np.float16)  # a sum in f16 would stop at 2048
    product = brogue.jit(binary_model("matmul ", "1x4000xf16", "4000x1xf16", "1x1xf16")).main(x, x.T)
    assert product.dtype == np.float16 and product.tolist() == [[4000]]


def test_a_nan_sorts_as_the_greatest_and_ties_keep_their_order():
    module = brogue.parse("""func.func @main(%x: tensor<6xf32>) -> (tensor<6xi64>, tensor<i64>) {
      %order = pd.argsort %x {axis = 0, descending = true} : (tensor<6xf32>) -> tensor<6xi64>
      %best = pd.arg_max %x {axis = 0} : (tensor<6xf32>) -> tensor<i64>
      return %order, %best : tensor<6xi64>, tensor<i64>
    }""")
    order, best = load(module)([-0.0, np.inf, -np.nan, 0.0, np.nan, -1.0])
    assert order.tolist() == [2, 4, 1, 0, 3, 5] and best == 2


def test_code_is_cached_by_shape_but_not_by_weights(compiles):
    load(TINY)(IMAGES)
    module = import_model(TINY)
    for constant in module.walk(pd.Constant):
        constant.value = resource_from_numpy("new", to_numpy(constant.value) * np.float32(1.5))
    assert relative_error(load(module)(IMAGES), *evaluate(module, IMAGES)) < 1e-5
    assert len(compiles) == 1
    load(TINY)(IMAGES[:1])
    assert len(compiles) == 2


def test_a_damaged_or_unusable_cache_is_a_miss(compiles, tmp_path, monkeypatch):
    wanted = load(TINY)(IMAGES)
    (entry,) = tmp_path.glob("*/*.bin")
    entry.write_bytes(b"?" + entry.read_bytes()[1:])
    assert np.array_equal(load(TINY)(IMAGES), wanted) and np.array_equal(load(TINY)(IMAGES), wanted)
    assert len(compiles) == 2
    monkeypatch.setenv("BROGUE_CACHE_DIR", str(entry))  # a file, so nothing can be made in it
    assert np.array_equal(load(TINY)(IMAGES), wanted)


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_long_compile_shows_progress(compiles, monkeypatch, capsys, is_shown):
    original = machine.to_object
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.02)
    monkeypatch.setattr(machine, "to_object", lambda module, level: time.sleep(0.3) or original(module, level))
    load(TINY, progress=is_shown)(IMAGES)
    assert ("compiling tiny.json for 5x1x8x8: [3/3] making machine code" in capsys.readouterr().err) == is_shown


def test_threads_and_simultaneous_calls_change_no_bit():
    batches = [np.tile(IMAGES, (40, 1, 1, 1)) * scale for scale in range(1, 21)]
    with ThreadPoolExecutor(3) as callers:
        found = list(callers.map(load(TINY, threads=4), batches))
    assert np.array_equal(found, list(map(load(TINY), batches)))


def test_a_model_frees_its_weights():
    module, weights = import_model(TINY), np.ones((36, 3), np.float32)
    (matrix,) = (each for each in module.walk(pd.Constant) if each.result.type.shape == weights.shape)
    matrix.value = resource_from_numpy("w", weights)
    load(module)(IMAGES)
    watched = weakref.ref(weights)
    del module, matrix, weights
    gc.collect()
    assert watched() is None


def test_the_pass_gives_a_module_that_runs_alone():
    module = import_model(TINY)
    (wanted,) = evaluate(module, IMAGES)
    run_passes(module, "pd-fuse, convert-pd-to-vector{sizes=5}")
    found = np.empty_like(wanted)
    brogue.jit(brogue.parse(brogue.to_text(module))).main(IMAGES, found)
    assert relative_error(found, wanted) < 1e-5


def test_the_pass_has_bytes_for_booleans():
    module, rows, same = brogue.parse(LOOKUP), np.empty((2, 2), np.float32), np.empty(2, np.int8)
    run_passes(module, "convert-pd-to-vector{sizes=2,2 lanes=4 registers=32}")
    assert {op.name.partition(".")[0] for op in module.walk()}.isdisjoint({"pd", "tensor", "linalg", "bufferization"})
    brogue.jit(module).main(np.array([1, 0]), np.int8([1, 1]), rows, same)
    assert rows.tolist() == [[3, 4], [1, 2]] and same.tolist() == [1, 0]


def run(folder, *arguments, text=None):
    return subprocess.run(["brogue", "run", *arguments], cwd=folder, input=text, capture_output=True, text=True)


def test_the_command_runs_files_and_piped_ir(tmp_path):
    np.save(tmp_path / "x.npy", IMAGES)
    (wanted,) = evaluate(import_model(TINY), IMAGES)
    sources = [([TINY], None), ([TINY.with_suffix(".pdmodel"), "--threads=2", "--fuse=false"], None)]
    for at, (arguments, text) in enumerate([*sources, ([], brogue.to_text(import_model(TINY)))]):
        done = run(tmp_path, *arguments, "--input", "x.npy", "--output", f"y{at}", text=text)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
        assert relative_error(np.load(tmp_path / f"y{at}"), wanted) < 1e-5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs one '--input' for each of ['image'], but got 0"),
        (["--input=absent.npy"], "cannot open input file 'absent.npy'"),
        (["--input=cut.npy"], "cannot read 'cut.npy' as a .npy file"),
        (["--input=pickled.npy"], "cannot read 'pickled.npy' as a .npy file"),
        (["--input=flat.npy"], "must have the shape [?, 1, 8, 8], but got [320]"),
        (["--input=flat.npy", "--threads=0"], "the number of threads must be"),
        (["--input=flat.npy", "-e", "main"], "'-e' does not apply to a Paddle model"),
    ],
)
def test_the_command_reports_mistakes_and_keeps_the_output(tmp_path, arguments, message):
    np.save(tmp_path / "flat.npy", IMAGES.ravel())
    np.save(tmp_path / "pickled.npy", np.array([{}]))
    (tmp_path / "cut.npy").write_bytes((tmp_path / "flat.npy").read_bytes()[:-1])
    (tmp_path / "y.npy").write_text("old")
    done = run(tmp_path, TINY, *arguments, "--output=y.npy")
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "y.npy").read_text() == "old"


def test_integers_keep_all_their_bits():
    module = brogue.parse("""
    func.func @main(%x: tensor<2x11xi64>) -> (tensor<2xi64>, tensor<2xi64>, tensor<2x11xi32>) {
      %seven = pd.constant dense<7> : tensor<i64>
      %y = pd.scale %x {scale = -3.0 : f32, bias = 1.0 : f32} : tensor<2x11xi64>
      %z = pd.elementwise_floordiv %y, %seven : (tensor<2x11xi64>, tensor<i64>) -> tensor<2x11xi64>
      %sum = pd.reduce_sum %z {dim = array<i64: 1>} : (tensor<2x11xi64>) -> tensor<2xi64>
      %most = pd.reduce_max %z {dim = array<i64: 1>} : (tensor<2x11xi64>) -> tensor<2xi64>
      %low = pd.cast %z : (tensor<2x11xi64>) -> tensor<2x11xi32>
      return %sum, %most, %low : tensor<2xi64>, tensor<2xi64>, tensor<2x11xi32>
    }""")
    x = np.random.default_rng(0).integers(1, 1 << 58, (2, 11)) * [[1], [-1]]
    for found, wanted in zip(load(module)(x), evaluate(module, x), strict=True):
        assert found.dtype == wanted.dtype and np.array_equal(found, wanted)
