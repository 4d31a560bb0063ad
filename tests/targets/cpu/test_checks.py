"""With `check`, each kind of fault raises at its op, and the values next to it pass."""

import numpy as np
import pytest

import brogue
from brogue import schedule
from brogue.dialects import linalg

LEAST = -(2**63)
# The op under test is a case's last line. `%i` and `%j` are the numbers, and the arrays have 3 by 4 elements.
FUNCTION = """func.func @f{number}(%t: !t, %m: !m, %i: index, %j: index) {{
  %c0 = arith.constant 0 : index
  %x = arith.constant 1.0 : f32
  %v = arith.constant dense<1.0> : !v
  %k = vector.create_mask %j : vector<2xi1>
  {body}
  return
}}"""
ALIASES = """!t = tensor<?x?xf32>
!m = memref<?x?xf32>
!s = memref<?x?xf32, strided<[?, ?], offset: ?>>
!v = vector<2xf32>
!r = tensor<?xf32>
"""
PART = "%p = tensor.extract_slice %t[0, 0] [%i, %j] [1, 1] : !t to !t\n"
ROWS = "%a = tensor.empty(%i) : !r\n%b = tensor.empty(%j) : !r\n"
VIEW = """%c1 = arith.constant 1 : index
%p = memref.subview %m[%c0, %c0] [%i, %j] [%c1, %c1] : !m to !s\n"""
INTEGERS = """%d = tensor.from_elements %i, %j : tensor<2xindex>
%n = arith.index_cast %d : tensor<2xindex> to tensor<2xi32>\n"""


def generic(index):
    maps = f'indexing_maps = [affine_map<(d) -> ({index})>, affine_map<(d) -> (d)>], iterator_types = ["parallel"]'
    body = "^bb0(%e: f32, %o: f32): linalg.yield %e : f32"
    return f"{ROWS}linalg.generic {{{maps}}} ins(%a : !r) outs(%b : !r) {{ {body} }} -> !r"


# The body, the words of the error, the numbers that pass, and those that fail.
CASES = [
    ("memref.load %m[%i, %j] : !m", "out of bounds", [(2, 3), (0, 0)], [(3, 0), (0, 4), (-1, 0)]),
    ("memref.store %x, %m[%i, %j] : !m", "out of bounds", [(2, 3)], [(0, 4)]),
    ("memref.atomic_rmw addf %x, %m[%i, %j] : (f32, !m) -> f32", "out of bounds", [(2, 3)], [(0, 4)]),
    ("tensor.extract %t[%i, %j] : !t", "out of bounds", [(2, 3)], [(3, 0), (0, -1)]),
    ("tensor.insert %x into %t[%i, %j] : !t", "out of bounds", [(2, 3)], [(3, 0)]),
    ("tensor.dim %t, %i : !t", "no such dimension", [(1, 0)], [(2, 0)]),
    ("affine.load %m[symbol(%i) + 1, symbol(%j) * 2] : !m", "out of bounds", [(-1, 1)], [(2, 0), (0, 2)]),
    ("affine.vector_store %v, %m[%i, %j] : !m, !v", "out of bounds", [(2, 2)], [(2, 3)]),
    ("affine.apply affine_map<()[a, b] -> (a mod b)>()[%i, %j]", "not positive", [(5, 1)], [(5, 0), (5, -1)]),
    ("affine.delinearize_index %i into (2, %j) : index, index", "not positive", [(1, 1)], [(1, 0)]),
    ("vector.load %m[%i, %j] : !m, !v", "out of bounds", [(2, 2)], [(2, 3), (3, 0), (0, -1)]),
    ("vector.transfer_read %t[%i, %j], %x : !t, !v", "out of bounds", [(2, 9)], [(3, 0)]),
    ("vector.transfer_write %v, %m[%i, %j] {in_bounds = [true]} : !v, !m", "out of bounds", [(2, 2)], [(2, 3)]),
    (
        "vector.mask %k { vector.transfer_read %t[%c0, %i], %x {in_bounds = [true]} : !t, !v } : vector<2xi1> -> !v",
        "out of bounds",
        [(3, 1), (9, 0), (2, 2)],
        [(3, 2), (4, 1)],
    ),
    ("vector.maskedstore %m[%c0, %i], %k, %v : !m, vector<2xi1>, !v", "out of bounds", [(3, 1)], [(3, 2)]),
    ("vector.compressstore %m[%c0, %i], %k, %v : !m, vector<2xi1>, !v", "out of bounds", [(3, 1), (7, 0)], [(3, 2)]),
    (
        "%d = arith.constant dense<[0, 9]> : vector<2xi32>\n"
        "vector.gather %m[%c0, %i] [%d], %k, %v : !m, vector<2xi32>, vector<2xi1>, !v into !v",
        "out of the bounds",
        [(2, 2), (3, 1)],
        [(3, 2), (-1, 1)],
    ),
    ("vector.extract %v[%i] : f32 from !v", "out of bounds", [(1, 0)], [(2, 0)]),
    ("memref.alloc(%i) : memref<?xf32>", "negative", [(0, 0)], [(-1, 0)]),
    (
        "memref.subview %m[0, %i] [1, %j] [1, 1] : !m to memref<1x?xf32, strided<[?, 1], offset: ?>>",
        "slice",
        [(1, 3), (4, 0)],
        [(2, 3), (-1, 1), (0, -1), (5, 0)],
    ),
    (
        "tensor.extract_slice %t[0, %i] [1, 3] [1, %j] : !t to tensor<3xf32>",
        "slice",
        [(1, 1), (2, -1), (3, 0)],
        [(0, 2), (1, -1), (0, LEAST)],
    ),
    (ROWS + "tensor.insert_slice %a into %t[0, 0] [1, %j] [1, 1] : !r into !t", "slice", [(4, 4)], [(3, 4), (5, 5)]),
    (PART + "tensor.cast %p : !t to tensor<2x?xf32>", "size", [(2, 1)], [(3, 1)]),
    (VIEW + "memref.cast %p : !s to !m", "stride", [(2, 4), (1, 2)], [(2, 3)]),
    (
        VIEW + "memref.collapse_shape %p [[0, 1]] : !s into memref<?xf32, strided<[?], offset: ?>>",
        "follow",
        [(2, 4)],
        [(2, 3)],
    ),
    (VIEW + "memref.copy %p, %m : !s to !m", "differ", [(3, 4)], [(3, 3)]),
    (
        "%u = memref.cast %m : !m to memref<*xf32>\nmemref.cast %u : memref<*xf32> to memref<?xf32>",
        "rank",
        [],
        [(0, 0)],
    ),
    (
        ROWS + "tensor.expand_shape %a [[0, 1]] output_shape [%j, 2] : !r into tensor<?x2xf32>",
        "multiply",
        [(6, 3)],
        [(5, 2)],
    ),
    (
        "%s = tensor.from_elements %i, %j : tensor<2xindex>\ntensor.reshape %t(%s) : (!t, tensor<2xindex>) -> !t",
        "number of elements",
        [(6, 2)],
        [(6, 3)],
    ),
    (
        "%b = memref.alloca() : memref<16xi8>\nmemref.view %b[%i][%j] : memref<16xi8> to memref<?xf32>",
        "view",
        [(4, 3)],
        [(4, 4)],
    ),
    (
        "%b = memref.alloca() : memref<8xf32>\n"
        "memref.reinterpret_cast %b to offset: [0], sizes: [%i], strides: [%j]"
        " : memref<8xf32> to memref<?xf32, strided<[?]>>",
        "view",
        [(4, 2), (0, 9)],
        [(5, 2), (2, -1)],
    ),
    (PART + "tensor.concat dim(0) %t, %p : (!t, !t) -> !t", "differ", [(1, 4)], [(1, 3)]),
    (ROWS + "arith.addf %a, %b : !r", "differs in size", [(2, 2)], [(2, 3)]),
    (ROWS + "linalg.softmax dimension(0) ins(%a : !r) outs(%b : !r) -> !r", "differs in size", [(2, 2)], [(2, 3)]),
    (generic("2 * d + 1"), "out of bounds", [(4, 2), (0, 0)], [(3, 2)]),
    (generic("3 - d"), "out of bounds", [(4, 4)], [(3, 1), (4, 5)]),
    (generic("d mod 3"), "out of bounds", [(3, 9), (2, 2)], [(2, 4)]),
    *[
        (
            f"{name} %i, %j{' : index' * name.startswith('arith')}",
            "division",
            [(LEAST, 1), (7, -1)],
            [(1, 0), (LEAST, -1)],
        )
        for name in ("arith.divsi", "arith.remsi", "arith.ceildivsi", "arith.floordivsi", "index.divs", "index.rems")
    ],
    ("arith.remui %i, %j : index", "by zero", [(LEAST, -1)], [(1, 0)]),
    (
        "%w = vector.from_elements %i, %j : vector<2xindex>\n"
        "%n = arith.index_cast %w : vector<2xindex> to vector<2xi8>\n"
        "%l = arith.constant dense<[1, -128]> : vector<2xi8>\narith.divsi %l, %n : vector<2xi8>",
        "division",
        [(-1, 1)],
        [(1, -1), (1, 256)],
    ),
    *[
        (INTEGERS + op, "by zero", [(1, 2)], [(1, 0)])
        for op in (
            "arith.divui %n, %n : tensor<2xi32>",
            "linalg.div ins(%n, %n : tensor<2xi32>, tensor<2xi32>) outs(%n : tensor<2xi32>) -> tensor<2xi32>",
        )
    ],
]
FUNCTIONS = [FUNCTION.format(number=number, body=case[0]) for number, case in enumerate(CASES)]


@pytest.fixture(scope="module", params=["jit-pipeline", "canonicalize,jit-pipeline"])
def code(request):
    module = brogue.parse(ALIASES + "\n".join(FUNCTIONS))
    return brogue.jit(module, opt_level=0, check=True, pipeline=request.param)


@pytest.mark.parametrize("number", range(len(CASES)))
def test_a_fault_is_raised_at_its_op(code, number):
    _, words, fine, faulty = CASES[number]
    line = (ALIASES + "\n".join(FUNCTIONS[: number + 1])).count("\n") - 1
    for numbers in fine:
        code[f"f{number}"](np.ones((3, 4), np.float32), np.ones((3, 4), np.float32), *numbers)
    for numbers in faulty:
        with pytest.raises(brogue.Error, match=rf"^<string>:{line}:\d+: error: .*{words}"):
            code[f"f{number}"](np.ones((3, 4), np.float32), np.ones((3, 4), np.float32), *numbers)


@pytest.mark.parametrize("step", [schedule.vectorize, lambda op: schedule.pad(op, [4, 8, 2]), lambda op: None])
def test_the_edges_of_a_schedule_are_no_faults(step):
    module = brogue.parse(f"""{ALIASES}func.func @f(%a: !t, %b: !t, %c: !t) -> !t {{
      %0 = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
      return %0 : !t
    }}""")
    step(schedule.tile(next(module.walk(linalg.Matmul)), [4, 8, 2]).op)
    product = brogue.jit(module, opt_level=0, check=True).f
    a, b, c = (np.arange(m * n, dtype=np.float32).reshape(m, n) for m, n in [(5, 3), (3, 11), (5, 11)])
    assert (product(a, b, c) == a @ b + c).all()
    with pytest.raises(brogue.Error, match=r"^<string>:7:12: .*out of bounds"):
        product(a, b[:2], c)
