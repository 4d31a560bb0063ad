// RUN: brogue opt /dev/null -o /dev/null >&- 2>&-
// RUN: brogue opt %s --no-implicit-module --allow-unregistered-dialect --verify-roundtrip | filecheck %s --check-prefix=PLAIN
// RUN: brogue opt %s --allow-unregistered-dialect --mlir-elide-elementsattrs-if-larger=2 --mlir-print-local-scope | filecheck %s --check-prefix=ELIDED
// RUN: brogue opt %s --allow-unregistered-dialect --mlir-print-elementsattrs-with-hex-if-larger=2 --mlir-use-nameloc-as-prefix | filecheck %s --check-prefix=NAMED
// RUN: brogue opt %s --allow-unregistered-dialect --mlir-print-debuginfo --mlir-pretty-debuginfo --mlir-print-local-scope | filecheck %s --check-prefix=PRETTY

// PLAIN:      #map = affine_map<(d0) -> (d0)>
// PLAIN-NEXT: func.func @f(%arg0: i8) {
// PLAIN-NEXT:   %0 = "a.b"(%arg0) {m = #map, v = dense<[1, 2, 3]> : tensor<3xi8>}
// PLAIN:      external_resources: {
// PLAIN-NEXT:   tool: {
// PLAIN-NEXT:     kept: true

// ELIDED: {m = affine_map<(d0) -> (d0)>, v = dense_resource<__elided__> : tensor<3xi8>}

// NAMED: %total = "a.b"(%x) {m = #map, v = dense<"0x010203"> : tensor<3xi8>}

// PRETTY: (i8) -> i8 "total"(k.py:2:3)
func.func @f(%a: i8 loc("x")) {
  %0 = "a.b"(%a) {m = affine_map<(d0) -> (d0)>, v = dense<[1, 2, 3]> : tensor<3xi8>} : (i8) -> i8 loc("total"("k.py":2:3))
  return
}
{-# external_resources: {tool: {kept: true}} #-}
