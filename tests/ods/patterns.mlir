// RUN: brogue opt --load %S/patterns.td --load %S/patterns_hooks.py --apply-patterns --mlir-print-debuginfo --mlir-print-local-scope %s | filecheck %s
// RUN: brogue opt --load %S/patterns.td --apply-patterns %s 2>&1 | filecheck %s --check-prefix=BARE

// BARE: warning: some patterns cannot fire: 'SumOfTwoFirst'

// CHECK-LABEL: @nested
// CHECK-NEXT: return %arg0, %arg0
func.func @nested(%x: i32) -> (i32, i32) {
  %0 = "p.neg"(%x) : (i32) -> i32
  %1 = "p.neg"(%0) : (i32) -> i32
  %2 = "p.cast"(%x) : (i32) -> i32
  return %1, %2 : i32, i32
}

// CHECK-LABEL: @repeated_names_and_constraints
// CHECK-NEXT: "p.const"() <{value = 0 : i32}>
// CHECK-NEXT: "p.sub"(%arg0, %arg1)
// CHECK-NEXT: "p.sub"(%arg2, %arg2)
// CHECK-NEXT: "p.cast"(%arg2)
func.func @repeated_names_and_constraints(%x: i32, %y: i32, %f: f32) -> (i32, i32, f32, i32) {
  %0 = "p.sub"(%x, %x) : (i32, i32) -> i32
  %1 = "p.sub"(%x, %y) : (i32, i32) -> i32
  %2 = "p.sub"(%f, %f) : (f32, f32) -> f32
  %3 = "p.cast"(%f) : (f32) -> i32
  return %0, %1, %2, %3 : i32, i32, f32, i32
}

// CHECK-LABEL: @either
// CHECK-NEXT: "p.sub"(%arg0, %arg1) {{.*}} loc(fused["a", "n"])
// CHECK-NEXT: "p.sub"(%arg0, %arg1)
func.func @either(%x: i32, %y: i32) -> (i32, i32) {
  %n = "p.neg"(%y) : (i32) -> i32 loc("n")
  %0 = "p.add"(%x, %n) : (i32, i32) -> i32 loc("a")
  %1 = "p.add"(%n, %x) : (i32, i32) -> i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @attributes
// CHECK-NEXT: %0 = "p.scale"(%arg0) <{by = 15 : i32}>
// CHECK-NEXT: return %0, %arg0
func.func @attributes(%x: i32) -> (i32, i32) {
  %c = arith.constant 3 : i32
  %0 = "p.mul"(%x, %c) : (i32, i32) -> i32
  %1 = "p.scale"(%0) <{by = 5 : i32}> : (i32) -> i32
  %2 = "p.scale"(%x) <{by = 1 : i32}> : (i32) -> i32
  return %1, %2 : i32, i32
}

// CHECK-LABEL: @types_and_locations
// CHECK-NEXT: %0 = "p.neg"(%arg0)
// CHECK-NEXT: %1 = "p.round"(%0) <{way = 0 : i32}> : (f32) -> f32 loc("flipped")
// CHECK-NEXT: %2 = "p.neg"(%1)
func.func @types_and_locations(%x: f32) -> f32 {
  %0 = "p.round"(%x) <{way = 1 : i32}> : (f32) -> f32
  return %0 : f32
}

// CHECK-LABEL: @several_results_or_none
// CHECK-NEXT: %quotient, %remainder = "p.divmod"(%arg1, %arg0)
// CHECK-NEXT: "p.log"(%arg0) <{level = "error"}>
// CHECK-NEXT: return %remainder
func.func @several_results_or_none(%x: i32, %y: i32) -> i32 {
  %a, %b = "p.swap"(%x, %y) : (i32, i32) -> (i32, i32)
  %0 = "p.mod"(%a, %b) : (i32, i32) -> i32
  "p.log"(%x) <{level = "debug"}> : (i32) -> ()
  "p.log"(%x) <{level = "error"}> : (i32) -> ()
  return %0 : i32
}

// CHECK-LABEL: @benefit
// CHECK-NEXT: %0 = "p.add"(%arg0, %arg1) {tag = 7 : i64}
// CHECK-NEXT: "p.sum"(%0, %arg0, %arg1)
// BARE-LABEL: @benefit
// BARE-NEXT: "p.mul"(%arg0, %arg1)
func.func @benefit(%x: i32, %y: i32) -> i32 {
  %0 = "p.sum"(%x, %y) {tag = 7} : (i32, i32) -> i32
  %1 = "p.sum"(%0, %x, %y) : (i32, i32, i32) -> i32
  return %1 : i32
}
