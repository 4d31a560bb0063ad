// Every encoding of the format, written and read by each side. The text after the trip is the text before it.
// REQUIRES: mlir-opt-22
// RUN: mlir-opt-22 --allow-unregistered-dialect --mlir-print-debuginfo %s -o %t.want
// RUN: for v in 0 1 2 3 4 5 6; do mlir-opt-22 --allow-unregistered-dialect %s --emit-bytecode --emit-bytecode-version=$v \
// RUN:   | brogue opt --allow-unregistered-dialect --mlir-print-debuginfo | diff %t.want - || exit 1; done
// RUN: for v in 0 1 2 3 4 5 6; do brogue opt --allow-unregistered-dialect %s --emit-bytecode --emit-bytecode-version=$v \
// RUN:   | mlir-opt-22 --allow-unregistered-dialect --mlir-print-debuginfo | diff %t.want - || exit 1; done

func.func private @types(
  i0, i1, si7, ui64, i4096, index, none, bf16, f16, f32, f64, f80, f128, tf32, f8E4M3FN, complex<f32>,
  tuple<>, tuple<i1, (i32) -> ()>, tensor<f32>, tensor<?x0x9223372036854775807xi8, "code">, tensor<*xf16>,
  vector<f32>, vector<2x[4]xi1>, memref<2x?xf32>, memref<4xf32, strided<[2], offset: ?>, 3>,
  memref<4xf32, affine_map<(d0)[s0] -> (d0 + s0)>>, memref<*xi8>, memref<*xi8, "shared">, !other.thing<"x">)

func.func @properties(%n: index, %c: i1, %x: i32 loc(unknown)) -> i32 attributes {other.mark} {
  %m = memref.alloc(%n) {alignment = 64} : memref<?x8xf32>
  %s = memref.alloca() : memref<8xf32>
  %v = memref.subview %m[%n, 0] [1, 4] [1, 1] : memref<?x8xf32> to memref<1x4xf32, strided<[8, 1], offset: ?>>
  %a = arith.addi %x, %x overflow<nsw> : i32
  %r:2 = scf.for %i = %n to %n step %n iter_args(%p = %a, %q = %x) -> (i32, i32) {
    %b = arith.muli %p, %a : i32
    scf.yield %q, %b : i32, i32
  }
  cf.cond_br %c, ^late, ^early(%r#1 : i32)
^exit:
  return %late : i32
^early(%e: i32):
  cf.br ^late
^late:
  %late = arith.constant -5 : i32
  cf.br ^exit
}

"other.numbers"() {
  a = [true, -1 : i8, 255 : ui8, -300 : i16, -1, 18446744073709551615 : ui64, -9223372036854775808, 7 : index],
  b = [-1 : i65, 0 : i128, 340282366920938463463374607431768211455 : ui200],
  c = [1.5 : f16, -0.0 : f32, 0x7FF8000000000001 : f64, 0.1 : f80, 0.1 : f128, 2.0 : tf32, -0.5 : f4E2M1FN]
} : () -> ()

"other.words"() {
  a = ["", "\00\FF\C3\A9", "typed" : i32, @flat, @a::@b::@"c d", unit, i32, {k = {}}],
  b = [distinct[0]<1>, distinct[1]<1>, distinct[0]<1>, #other.attr<[1]>, #other<"raw"> : f32],
  c = affine_set<(d0) : (d0 - 1 >= 0)>
} : () -> ()

"other.elements"() {
  a = [dense<[1, 2, 3]> : tensor<3xi4>, dense<1.0> : vector<4xf32>, dense<> : tensor<0xi32>, dense<(1, 2)> : tensor<complex<i8>>],
  b = [dense<true> : tensor<9xi1>, dense<[true, false, true, true, false, true, false, false, true]> : tensor<9xi1>],
  c = [dense<["x", "y"]> : tensor<2x!other.s>, dense<"x"> : tensor<2x!other.s>, sparse<[[1]], [2.0]> : tensor<4xf32>],
  d = [array<i1: true, false>, array<i64>, array<i16: -1, 2>, array<f64: 0.25>],
  e = [dense_resource<aligned> : tensor<2xi32>, dense_resource<absent> : tensor<1xi8>, dense_resource<odd> : tensor<3xi8>]
} : () -> ()

"other.graph"() ({
  %first = "other.node"(%second) : (i32) -> i32 loc(callsite("f"("a.py":1:2) at "b.py":70000:20000000))
  %second = "other.node"(%first, %second) ({
    "other.use"(%first) : (i32) -> () loc(fused<"why">["a.py":1:2 to :9, "a.py":1:2 to 3:4, "a.py":5])
  }, {}) : (i32, i32) -> i32 loc(fused["x", "y"])
}) : () -> () loc(unknown)

{-#
  dialect_resources: {builtin: {aligned: "0x100000000100000002000000", odd: "0x01000000010203"}},
  external_resources: {tool: {flag: true, text: "kept", blob: "0x08000000FF"}}
#-}
