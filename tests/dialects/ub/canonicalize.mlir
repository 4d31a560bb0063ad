// RUN: brogue opt --canonicalize %s | filecheck %s

// CHECK-LABEL: func.func @one_poison_for_each_type(
// CHECK-NEXT: %0 = ub.poison : i32
// CHECK-NEXT: %1 = ub.poison : vector<2xf32>
// CHECK-NEXT: return %0, %0, %1 : i32, i32, vector<2xf32>
func.func @one_poison_for_each_type() -> (i32, i32, vector<2xf32>) {
  %0 = ub.poison : i32
  %1 = ub.poison <#ub.poison> : i32
  %2 = ub.poison : vector<2xf32>
  return %0, %1, %2 : i32, i32, vector<2xf32>
}
