// RUN: brogue opt %s --allow-unregistered-dialect --mlir-print-local-scope | filecheck %s

!element = complex<f32>
#layout = strided<[?, 1], offset: 0>
#place = loc("file":1:2 to 1:9)

// CHECK: "t.aliases"() {at = loc("file":1:2 to :9)} : () -> memref<0x?xcomplex<f32>, strided<[?, 1]>>
"t.aliases"() {at = #place} : () -> memref<0 x ? x !element, #layout, 0 : i8>

// CHECK: "t.numbers"() {a = -1 : i8, b = true, c = 0x7F800000 : f32, d = 340282366920938463463374607431768211455 : ui128}
"t.numbers"() {d = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : ui128, c = 1.0e99 : f32, b = 1 : i1, a = 255 : i8} : () -> ()

// CHECK: "t.opaque"() {a = #t.pair<(i32) -> "}">, b = !t.word}
"t.opaque"() {a = #t<pair<(i32) -> "}">>, b = !t<word>} : () -> ()
