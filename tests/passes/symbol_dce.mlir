// RUN: brogue opt %s --allow-unregistered-dialect --symbol-dce | filecheck %s
// RUN: brogue opt %s --allow-unregistered-dialect --symbol-dce | not grep dead

// CHECK: @live_through_a_call
func.func private @live_through_a_call()
// CHECK: @live_through_an_attribute
func.func private @live_through_an_attribute()
func.func private @dead_cycle() {
  call @dead_cycle() : () -> ()
  call @dead_callee() : () -> ()
  return
}
func.func private @dead_callee()

// CHECK: module @inner
// CHECK-NEXT: @live_from_outside
module @inner {
  func.func nested @live_from_outside()
  func.func nested @dead_nested()
}

// CHECK: func.func @main
func.func @main() attributes {x.uses = [{deep = @live_through_an_attribute}, @inner::@live_from_outside]} {
  call @live_through_a_call() : () -> ()
  return
}
