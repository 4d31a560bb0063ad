// RUN: brogue opt %s --verify-roundtrip | filecheck %s

// CHECK: sdy.mesh @grid = <["a"=4, "b"=2], device_ids=[7, 6, 5, 4, 3, 2, 1, 0]>
sdy.mesh @grid = <["a"=4, "b"=2], device_ids=[7, 6, 5, 4, 3, 2, 1, 0]>

// CHECK: {sdy.sharding = #sdy.sharding<@grid, [{"a":(1)2, ?}p1, {}], replicated={"b"}>}
func.func @f(%x: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"a":(1)2, ?}p1, {}], replicated={"b"}>}) {
  // CHECK: sdy.sharding_constraint %arg0 <@grid, [{?}, {}], unreduced={"b"}> : tensor<8x8xf32>
  %0 = sdy.sharding_constraint %x <@grid, [{?}, {}], unreduced={"b"}> : tensor<8x8xf32>
  // CHECK: sdy.sharding_group %arg0 group_id=3 : tensor<8x8xf32>
  sdy.sharding_group %x group_id=3 : tensor<8x8xf32>
  // CHECK: sdy.reshard %arg0 <mesh<["c"=8]>, [{"c"}, {}]> : tensor<8x8xf32>
  %1 = sdy.reshard %x <mesh<["c"=8]>, [{"c"}, {}]> : tensor<8x8xf32>
  // CHECK: out_shardings=[<@grid, [{"a"}, {}]>] manual_axes={"a"} (%arg1: tensor<2x8xf32>) {
  %2 = sdy.manual_computation(%x) in_shardings=[<@grid, [{"a"}, {}]>] out_shardings=[<@grid, [{"a"}, {}]>] manual_axes={"a"} (%part: tensor<2x8xf32>) {
    sdy.return %part : tensor<2x8xf32>
  } : (tensor<8x8xf32>) -> tensor<8x8xf32>
  // CHECK: #sdy.op_sharding_rule<([ij, k])->([ij]) {i=2, j=4, k=8} reduction={k}, custom>
  %3 = stablehlo.custom_call @sum(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([ij]) {i=2, j=4, k=8} reduction={k}, custom>} : (tensor<8x8xf32>) -> tensor<8xf32>
  return
}
