"""Programs on tensors, called from Python."""

import ctypes
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

import brogue
from brogue.declare import PURE, Dialect, Op, operand, result
from brogue.dialects import arith, memref, tensor
from brogue.interfaces.bufferizable import Alias, Bufferizable
from brogue.rewrite import RuleSet
from brogue.targets.cpu import compile_object, emit_object, load_object
from brogue.types import INDEX, RankedTensorType

PRODUCT = """!m = tensor<?x?xf32>
func.func @main(%a: !m, %b: !m, %c: !m {bufferization.writable = true}) -> !m {
  %0 = linalg.matmul ins(%a, %b : !m, !m) outs(%c : !m) -> !m
  return %0 : !m
}"""


def compiled(text, **options):
    return brogue.jit(brogue.parse(text), **{"opt_level": 0, **options})


def numbers(*shape, dtype=np.float32):
    return np.random.default_rng(sum(shape)).integers(-9, 9, shape).astype(dtype)


@pytest.fixture(scope="module")
def product():
    return compiled(PRODUCT, opt_level=3).main


def test_arguments_may_be_any_view_and_stay_as_they_are(product):
    square = numbers(4, 4)
    unaligned = np.frombuffer(b"\0" + square.tobytes(), np.float32, offset=1).reshape(4, 4)
    for view in (square, square.T, square[::-1], np.broadcast_to(square[0], (4, 4)), unaligned, square[:0, :0]):
        before = view.copy()
        found = product(view, view, view)
        assert (found == before @ before + before).all() and (view == before).all()
        assert found.flags.writeable and not np.shares_memory(found, view)


def test_wrong_arguments_are_errors(product):
    a = numbers(2, 3)
    with pytest.raises(TypeError, match=r"argument 2 of 'main' must have the dtype float32 for 'tensor<\?x\?xf32>'"):
        product(a, a.T.astype(np.float64), a)
    with pytest.raises(ValueError, match=r"argument 1 of 'main' has the shape \(3,\)"):
        product(a[0], a, a)
    with pytest.raises(TypeError, match="must be a NumPy array"):
        product([[1.0]], a, a)
    with pytest.raises(brogue.Error, match=r":3:8: .* dimension 0 of operand #1 differs in size from dimension 1 of"):
        product(a, a, a)


@pytest.mark.parametrize("pipeline", ["jit-pipeline", "canonicalize,jit-pipeline"])
def test_other_pipelines_and_stored_code_take_tensors(pipeline):
    module, a = brogue.parse(PRODUCT), numbers(3, 3).T
    assert (load_object(compile_object(module, opt_level=0, pipeline=pipeline)).main(a, a, a) == a @ a + a).all()
    assert b"main" in emit_object(module, opt_level=0, pipeline=pipeline)


def test_results_alias_nothing():
    code = compiled("""!t = tensor<4xi32>
    func.func @f(%a: !t, %p: i1) -> (!t, !t, !t, !t, !t, tensor<2xi32>, tensor<2x2xi32>) {
      %k = arith.constant dense<[1, 2, 3, 4]> : !t
      %sum = arith.addi %a, %k : !t
      %either = arith.select %p, %sum, %a : !t
      %half = tensor.extract_slice %sum[0] [2] [1] : !t to tensor<2xi32>
      %square = tensor.expand_shape %sum [[0, 1]] output_shape [2, 2] : !t into tensor<2x2xi32>
      return %a, %k, %sum, %sum, %either, %half, %square : !t, !t, !t, !t, !t, tensor<2xi32>, tensor<2x2xi32>
    }""")
    a, k = numbers(4, dtype=np.int32), np.arange(1, 5)
    for flag in (True, False):
        arrays = code.f(a, flag)
        wanted = [a, k, a + k, a + k, a + k * flag, (a + k)[:2], (a + k).reshape(2, 2)]
        for at, array in enumerate(arrays):
            assert (array == wanted[at]).all()
            assert not any(np.shares_memory(array, other) for other in (a, *arrays[:at]))
            array[:] = 0


def test_a_tensor_keeps_its_value_when_a_memref_overlaps_it():
    code = compiled("""func.func @f(%t: tensor<2xf32>, %m: memref<2xf32>, %x: tensor<f32>)
          -> (tensor<2xf32>, tensor<2xf32>) {
      %before = bufferization.to_tensor %m : memref<2xf32> to tensor<2xf32>
      %y = tensor.extract %x[] : tensor<f32>
      linalg.fill ins(%y : f32) outs(%m : memref<2xf32>)
      return %t, %before : tensor<2xf32>, tensor<2xf32>
    }""")
    data = np.array([1, 2], np.float32)
    assert [each.tolist() for each in code.f(data, data, np.float32(7))] == [[1, 2], [1, 2]]
    assert data.tolist() == [7, 7]


def test_an_argument_may_be_a_destination():
    code = compiled("""!t = tensor<2xf32>
    func.func @f(%a: !t, %b: !t) -> !t {
      %0 = bufferization.materialize_in_destination %a in %b : (!t, !t) -> !t
      return %0 : !t
    }""")
    a, b = np.ones(2, np.float32), np.zeros(2, np.float32)
    assert code.f(a, b).tolist() == [1, 1] and b.tolist() == [0, 0]


@pytest.mark.parametrize("check", [False, True])
def test_ops_that_are_not_structured(check):
    code = compiled(
        """!m = tensor<?x?xf32>
    !q = !quant.uniform<i8:f32, 0.5:1>
    func.func @softmax(%a: !m) -> !m {
      %0 = linalg.softmax dimension(1) ins(%a : !m) outs(%a : !m) -> !m
      return %0 : !m
    }
    func.func @repack(%a: !m, %room: tensor<?x?x2xf32>, %x: f32) -> (tensor<?x?x2xf32>, !m) {
      %0 = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [1] inner_tiles = [2] into %room : !m
          -> tensor<?x?x2xf32>
      %1 = linalg.unpack %0 inner_dims_pos = [1] inner_tiles = [2] into %a : tensor<?x?x2xf32> -> !m
      return %0, %1 : tensor<?x?x2xf32>, !m
    }
    func.func @winograd(%i: tensor<1x4x4x1xf32>, %f: tensor<1x3x3x1xf32>) -> tensor<1x2x2x1xf32> {
      %e = tensor.empty() : tensor<4x4x1x1xf32>
      %g = linalg.winograd_filter_transform fmr(F_2_3) ins(%f : tensor<1x3x3x1xf32>)
          outs(%e : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
      %h = tensor.expand_shape %g [[0], [1], [2], [3, 4, 5]] output_shape [4, 4, 1, 1, 1, 1]
          : tensor<4x4x1x1xf32> into tensor<4x4x1x1x1x1xf32
         >
      %d = linalg.winograd_input_transform fmr(F_2_3) ins(%i : tensor<1x4x4x1xf32>)
          outs(%h : tensor<4x4x1x1x1x1xf32>) -> tensor<4x4x1x1x1x1xf32>
      %p = arith.mulf %d, %h : tensor<4x4x1x1x1x1xf32>
      %z = arith.constant dense<0.0> : tensor<1x2x2x1xf32>
      %o = linalg.winograd_output_transform fmr(F_2_3) ins(%p : tensor<4x4x1x1x1x1xf32>)
          outs(%z : tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
      return %o : tensor<1x2x2x1xf32>
    }
    func.func @quantize(%a: !m) -> tensor<?x?x!q> {
      %0 = quant.qcast %a : !m to tensor<?x?x!q>
      return %0 : tensor<?x?x!q>
    }
    func.func @square(%z: tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>> {
      %0 = linalg.mul ins(%z, %z : tensor<?xcomplex<f32>>, tensor<?xcomplex<f32>>)
          outs(%z : tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>>
      return %0 : tensor<?xcomplex<f32>>
    }
    func.func @powers(%a: !m) -> !m {
      %0 = affine.for %i = 0 to 2 iter_args(%b = %a) -> !m {
        %1 = arith.mulf %b, %a : !m
        affine.yield %1 : !m
      }
      return %0 : !m
    }
    func.func @rows(%a: tensor<3x5xf32>, %at: tensor<2x1xi32>)
          -> (tensor<2x5xf32>, tensor<2x3x1xf32>, tensor<3x5xf32>, tensor<3x5xi32>) {
      %0 = tensor.gather %a[%at] gather_dims([0]) : (tensor<3x5xf32>, tensor<2x1xi32>) -> tensor<2x5xf32>
      %1 = tensor.gather %a[%at] gather_dims([1]) : (tensor<3x5xf32>, tensor<2x1xi32>) -> tensor<2x3x1xf32>
      %n = arith.negf %0 : tensor<2x5xf32>
      %2 = tensor.scatter %n into %a[%at] scatter_dims([0]) unique
          : (tensor<2x5xf32>, tensor<3x5xf32>, tensor<2x1xi32>) -> tensor<3x5xf32>
      %3 = tensor.bitcast %a : tensor<3x5xf32> to tensor<3x5xi32>
      return %0, %1, %2, %3 : tensor<2x5xf32>, tensor<2x3x1xf32>, tensor<3x5xf32>, tensor<3x5xi32>
    }""",
        check=check,
    )
    a = numbers(3, 5)
    assert np.allclose(code.softmax(a), np.exp(a) / np.exp(a).sum(1, keepdims=True))
    packed, unpacked = code.repack(a, numbers(3, 3, 2), 0)
    assert (packed.reshape(3, 6) == np.pad(a, [(0, 0), (0, 1)])).all() and (unpacked == a).all()
    image, window = numbers(1, 4, 4, 1), numbers(1, 3, 3, 1)
    wanted = [[(image[:, y : y + 3, x : x + 3] * window).sum() for x in range(2)] for y in range(2)]
    assert np.allclose(code.winograd(image, window).reshape(2, 2), wanted)
    assert code.quantize(a).dtype == np.int8 and (code.quantize(a) == a * 2 + 1).all()
    assert code.square(np.array([1j, 2], np.complex64)).tolist() == [-1, 4]
    assert (code.powers(a) == a**3).all()
    rows, columns, changed, bits = code.rows(a, np.array([[2], [0]], np.int32))
    assert (rows == a[[2, 0]]).all() and (columns[..., 0] == a.T[[2, 0]]).all()
    assert (changed == a * [[-1], [1], [-1]]).all() and (bits == a.view(np.int32)).all()


def test_ops_of_users():
    rules = RuleSet()

    class Bump(Op, Bufferizable, name="demo.bump", traits=(PURE,)):
        source = operand(RankedTensorType)
        result = result(RankedTensorType)

        def writes_tensor(self, index, facts):
            return True

        def tensor_aliases(self, index, facts):
            return [Alias(self.result)]

        def buffer_type(self, value, types):
            return types.type_of(self.source)

        def bufferize(self, buffers):
            buffer = buffers.of(self.source)
            memref.Store(memref.Load(buffer, [0]) + 1, buffer, [0])
            return buffer

    class Scale(Op, name="demo.scale", traits=(PURE,)):
        source = operand(RankedTensorType)
        at = operand(INDEX)
        result = result(RankedTensorType)

    @rules.on(Scale)
    def by_one_element(op, rewriter):
        factors = tensor.Splat(tensor.Extract(op.source, [op.at]), (), result_types=[op.source.type])
        return arith.MulI(op.source, factors)

    context = brogue.Context()
    context.add(Dialect("demo", [Bump, Scale], lowering=rules))
    text = """!t = tensor<2xi32>
    func.func @f(%a: !t, %i: index) -> !t {
      %b = "demo.bump"(%a) : (!t) -> !t
      %c = "demo.scale"(%b, %i) : (!t, index) -> !t
      return %c : !t
    }"""
    module, a = brogue.parse(text, context), np.array([1, 5], np.int32)
    assert brogue.jit(module).f(a, 1).tolist() == [10, 25] and a.tolist() == [1, 5]
    for options in ({}, {"pipeline": "cse,jit-pipeline"}):
        with pytest.raises(brogue.Error, match=r":4:12: .* out of bounds"):
            brogue.jit(module, check=True, **options).f(a, 2)


LEAKY = """!t = tensor<?xf32>
func.func private @look(tensor<*xf32>)
func.func private @same(%m: memref<?xf32>, %t: !t) -> (memref<?xf32>, !t) { return %m, %t : memref<?xf32>, !t }
func.func @f(%a: !t, %ok: i1) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %n = arith.constant 4096 : index
  %own = memref.alloc(%n) : memref<?xf32>
  %given = memref.alloc(%n) : memref<?xf32>
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%given : memref<?xf32>)
  %ones = bufferization.to_tensor %given restrict : memref<?xf32> to !t
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%b = %ones) -> !t {
    %sum = arith.addf %a, %b : !t
    scf.yield %sum : !t
  }
  %back, %s = call @same(%own, %r) : (memref<?xf32>, !t) -> (memref<?xf32>, !t)
  memref.dealloc %back : memref<?xf32>
  %u = tensor.cast %r : !t to tensor<*xf32>
  call @look(%u) : (tensor<*xf32>) -> ()
  cf.assert %ok, "no"
  bufferization.dealloc_tensor %r : !t
  return %s, %a : !t, !t
}"""


@pytest.mark.parametrize("fault", [None, "assertion", "callback"])
def test_nothing_leaks(fault, allocated_bytes):
    @ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_void_p)
    def look(rank, descriptor):
        if fault == "callback":
            raise brogue.Error("no")

    code, a = compiled(LEAKY, symbols={"look": look}), numbers(4096)

    def allocated_after(count):
        for _ in range(count):
            if fault is None:
                assert (code.f(a, True)[0] == 3 * a + 1).all()
            else:
                with pytest.raises(brogue.Error, match="no"):
                    code.f(a, False)
        return allocated_bytes()

    before = allocated_after(5)
    assert allocated_after(50) - before < 10 * a.nbytes


def test_a_module_without_tensors_imports_nothing_for_them():
    program = """
import sys, brogue
brogue.jit(brogue.parse("func.func @f(%a: memref<2xf32>) { return }"))
print([name for name in sys.modules if any(word in name for word in ("linalg", "bufferiz", "conversions.checks"))])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


def test_a_tensor_that_is_too_large_is_an_error():
    splat = compiled("""func.func @main(%rows: index, %columns: index, %x: f32) -> tensor<?x?xf32> {
  %0 = tensor.splat %x[%rows, %columns] : tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}""").main
    for sizes in [(1 << 28, 1 << 28), (1 << 62, 1), (1 << 32, 1 << 32)]:  # the last two wrap around to no bytes
        with pytest.raises(brogue.Error, match=r":2:8: error: assertion failed: there is not enough memory"):
            splat(*sizes, 1)
    assert splat(0, 3, 1).shape == (0, 3) and splat(2, 1, 7).tolist() == [[7], [7]]


@pytest.mark.parametrize(
    ("type", "dtype"),
    [
        ("tensor<3xbf16>", ml_dtypes.bfloat16),
        ("tensor<3xi4>", ml_dtypes.int4),
        ("tensor<3xi8> {brogue.element_type = f8E5M2}", ml_dtypes.float8_e5m2),
        ("tensor<3xi16> {brogue.element_type = ui16}", np.uint16),
    ],
)
def test_arrays_keep_their_dtype(type, dtype):
    same = brogue.jit(brogue.parse(f"func.func @f(%x: {type}) -> ({type}) {{ return %x : {type.split()[0]} }}")).f
    result = same(np.array([1, 2, 6], dtype))
    assert result.dtype == dtype and result.tolist() == [1, 2, 6]
    with pytest.raises(TypeError, match="must have the dtype"):
        same(np.ones(3, np.float16))
