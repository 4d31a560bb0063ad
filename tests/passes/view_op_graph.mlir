// RUN: brogue opt --allow-unregistered-dialect %s --view-op-graph -o %t 2>&1 | filecheck %s
// RUN: brogue opt --allow-unregistered-dialect %s -o %t 2>&1 \
// RUN:   --view-op-graph='print-control-flow-edges print-data-flow-edges=false print-attrs=false print-result-types=false' \
// RUN:   | filecheck %s --check-prefix=FLOW

// CHECK:      digraph G {
// CHECK:      label = "func.func : ()\lfunction_type: (i32) -\> ()\lsym_name: \"f\"\l";
// CHECK:      v9 [label = "<res_arg0> %arg0 i32", shape = Mrecord];
// CHECK-NEXT: v10 [fillcolor = "0.000000 0.3 0.95", label = "{{[{][{]}}<arg_arg0> %arg0}|x.a\l\lbig: [...] : tensor\<17xi8\>\l|{<res_0> %0 tensor\<100x200x300x4...}}", shape = Mrecord, style = filled];
// CHECK-NEXT: subgraph cluster_11 {
// CHECK:      label = "{x.\\22\|\<p\>\l\l\{k\}: \"\\\\N &amp;lt; \\0A\"\l}"
// CHECK:      v9:res_arg0:s -> v10:arg_arg0:n[style = solid];
// CHECK-NEXT: v10:res_0:s -> v12[lhead = cluster_11, style = solid];
// CHECK-NEXT: }

// FLOW:      label = "func.func";
// FLOW:      v9 [label = "<res_arg0> %arg0", shape = Mrecord];
// FLOW:      v10 -> v12[lhead = cluster_11, style = dashed];
// FLOW-NEXT: v12 -> v16[ltail = cluster_11, style = dashed];
// FLOW-NEXT: }
func.func @f(%x: i32) {
  %t = "x.a"(%x) {big = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]> : tensor<17xi8>}
    : (i32) -> tensor<100x200x300x400xf32>
  "x.region"(%t) ({
    "x.\"|<p>"() {"{k}" = "\\N &lt; \n"} : () -> ()
  }) : (tensor<100x200x300x400xf32>) -> ()
  return
}
