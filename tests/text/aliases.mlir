// RUN: brogue opt %s --allow-unregistered-dialect --mlir-print-debuginfo | filecheck %s
// RUN: brogue opt %s --allow-unregistered-dialect --mlir-print-local-scope | filecheck %s --check-prefix=LOCAL

// A generic op's regions are numbered first, then its types, then its attributes.
// CHECK:      #loc2 = loc("argument")
// CHECK-NEXT: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: #map1 = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: #map2 = affine_map<(d0) -> (d0 + 3)>
// CHECK-NEXT: #set = affine_set<(d0) : (d0 - 1 >= 0)>
// CHECK-NEXT: #distinct = distinct[0]<#set>
// CHECK:      ^bb0(%arg0: memref<1xf32, #map> loc("argument")):
// CHECK-NEXT: }) {a = #map2, b = #distinct} : () -> memref<1xf32, #map1> loc(#loc3)
// CHECK-NEXT: } loc(#loc)
// CHECK-NEXT: #loc = loc(unknown)
// CHECK-NEXT: #loc1 = loc("file":1:2 to :5)
// CHECK-NEXT: #loc3 = loc(callsite(#loc1 at #loc))

// LOCAL-NOT: #map
// LOCAL: {a = affine_map<(d0) -> (d0 + 3)>, b = distinct[0]<affine_set<(d0) : (d0 - 1 >= 0)>>}
module {
  %0 = "my.op"() ({
  ^entry(%x: memref<1xf32, affine_map<(i) -> (i + 1)>> loc("argument")):
  }) {a = affine_map<(i) -> (i + 3)>, b = distinct[7]<affine_set<(i) : (i >= 1)>>}
    : () -> memref<1xf32, affine_map<(i) -> (i + 2)>> loc(callsite("file":1:2 to :5 at unknown))
} loc(unknown)
