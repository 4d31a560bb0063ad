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

// What is remembered of an attribute in one table hides no reference from the next.
#shared = [[1, 2], {deep = [[1, 2], @live_in_each_table]}]

// CHECK-COUNT-2: func.func private @live_in_each_table
module @first {
  func.func private @live_in_each_table()
  "x.user"() {plain = [1, 2], x.uses = #shared} : () -> ()
}
module @second {
  func.func private @live_in_each_table()
  "x.user"() {x.uses = #shared} : () -> ()
}
