// RUN: brogue opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.for' op mismatch in number of loop-carried values and defined values}}
  "scf.for"(%i, %i, %i, %x) ({^bb0(%j: index, %a: f32): scf.yield %a : f32}) : (index, index, index, f32) -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@below {{'scf.for' op expected induction variable to be same type as bounds and step}}
  "scf.for"(%i, %i, %i) ({^bb0(%j: i32): scf.yield}) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.for' op different number of inits and region iter_args: 1 != 0}}
  %0 = "scf.for"(%i, %i, %i, %x) ({^bb0(%j: index): scf.yield}) : (index, index, index, f32) -> f32
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.for' op 0-th init and 0-th region iter_arg have different type: 'f32' != 'i1'}}
  %0 = "scf.for"(%i, %i, %i, %x) ({^bb0(%j: index, %a: i1): scf.yield %a : i1}) : (index, index, index, f32) -> f32
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.for' op 0-th region iter_arg and 0-th loop result have different type: 'f32' != 'i1'}}
  %0 = "scf.for"(%i, %i, %i, %x) ({^bb0(%j: index, %a: f32): scf.yield %a : f32}) : (index, index, index, f32) -> i1
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.for' op 0-th region iter_arg and 0-th yielded value have different type: 'f32' != 'index'}}
  %0 = scf.for %j = %i to %i step %i iter_args(%a = %x) -> f32 { scf.yield %j : index }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.for' op different number of region iter_args and yielded values: 1 != 2}}
  %0 = scf.for %j = %i to %i step %i iter_args(%a = %x) -> f32 { scf.yield %a, %a : f32, f32 }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.for' op along control flow edge from Operation scf.yield to Region #0: region branch point has 0 operands, but region successor needs 1 inputs}}
  // expected-note@below {{region branch point}}
  %0 = scf.for %j = %i to %i step %i iter_args(%a = %x) -> f32 { scf.yield }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{custom op 'scf.for' mismatch in number of loop-carried values and defined values}}
  %0 = scf.for %j = %i to %i step %i iter_args(%a = %x, %b = %x) -> f32 {}
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{expected ',' or ')'}}
  scf.for %j = %i to %i step %i iter_args(%a = %x -> f32 {}
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error@below {{'scf.if' op must have an else block if defining values}}
  %0 = scf.if %c -> f32 { scf.yield %x : f32 }
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: f32) {
  // expected-error@below {{'scf.if' op along control flow edge from Operation scf.yield to parent: successor operand type #0 'index' should match successor input type #0 'f32'}}
  // expected-note@below {{region branch point}}
  %0 = scf.if %c -> f32 { scf.yield %x : f32 } else { scf.yield %i : index }
  return
}

// -----

func.func @f() {
  // expected-error@below {{'scf.while' op expects the 'before' region to terminate with 'scf.condition'}}
  // expected-note@below {{terminator here}}
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error@below {{'scf.while' op along control flow edge from Operation scf.condition to parent: region branch point has 1 operands, but region successor needs 0 inputs}}
  // expected-note@below {{region branch point}}
  scf.while : () -> () { scf.condition(%c) %x : f32 } do { scf.yield }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{custom op 'scf.while' expected as many input types as operands (expected 1 got 0)}}
  scf.while (%a = %x) : () -> () {} do {}
  return
}

// -----

func.func @f() {
  // expected-error@below {{'scf.execute_region' op region needs to have at least one block}}
  "scf.execute_region"() ({}) : () -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@below {{'scf.index_switch' op has duplicate case value: 1}}
  scf.index_switch %i case 1 { scf.yield } case 1 { scf.yield } default {}
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@below {{'scf.index_switch' op expected region to end with scf.yield, but got t.op}}
  scf.index_switch %i case 1 { "t.op"() : () -> () } default {}
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@below {{'scf.index_switch' op expected result #0 of each region to be 'f32'}}
  // expected-note@below {{default region returns 'index' here}}
  %0 = scf.index_switch %i -> f32 default { scf.yield %i : index }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@below {{custom op 'scf.parallel' expected 2 operands}}
  scf.parallel (%a, %b) = (%i) to (%i) step (%i) {}
  return
}

// -----

func.func @f(%i: index) {
  %z = arith.constant 0 : index
  // expected-error@below {{'scf.parallel' op constant step operand must be positive}}
  scf.parallel (%a) = (%i) to (%i) step (%z) {}
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.parallel' op expects number of results: 1 to be the same as number of reductions: 0}}
  %0 = scf.parallel (%a) = (%i) to (%i) step (%i) init (%x) -> f32 {}
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.reduce' op expected two block arguments with type 'f32' in the 0-th reduction region}}
  %0 = scf.parallel (%a) = (%i) to (%i) step (%i) init (%x) -> f32 { scf.reduce(%x : f32) {^bb0(%l: f32): scf.reduce.return %l : f32} }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@below {{'scf.reduce.return' op must have type 'f32' (the type of the reduction inputs)}}
  %0 = scf.parallel (%a) = (%i) to (%i) step (%i) init (%x) -> f32 { scf.reduce(%x : f32) {^bb0(%l: f32, %r: f32): scf.reduce.return %i : index} }
  return
}

// -----

func.func @f() {
  // expected-error@below {{expected 2 upper bound values, got 1}}
  scf.forall (%a, %b) in (4) {}
  return
}

// -----

func.func @f() {
  // expected-error@below {{'scf.forall' op attribute 'mapping' failed to satisfy constraint: Device Mapping array attribute}}
  scf.forall (%a) in (4) {} {mapping = [1]}
  return
}

// -----

func.func @f() {
  // expected-error@below {{'scf.forall.in_parallel' op expected only ParallelCombiningOpInterface ops}}
  scf.forall (%a) in (4) { scf.forall.in_parallel { "t.op"() : () -> () } }
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error@below {{'tensor.parallel_insert_slice' op may only insert into an output block argument}}
  scf.forall (%a) in (4) { scf.forall.in_parallel { tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32> } }
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error@below {{expected InParallelOpInterface parent, got:}}
  tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@below {{branch has 1 operands for successor #0, but target block has 0}}
  cf.br ^next(%x : f32)
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error@below {{expects number of branch weights to match number of successors: 3 vs 2}}
  cf.cond_br %c weights([1, 2, 3]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error@below {{branch weights cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error@below {{branch has 0 operands for successor #0, but target block has 1}}
  cf.switch %c : i1, [default: ^next, 1:
^next(%x : f32)] ^next(%a: f32):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error@below {{'cf.switch' op 'flag' type ('i1') should match case value type ('i8')}}
  "cf.switch"(%c)[^next, ^next] <{case_values = dense<1> : vector<1xi8>, case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
^next:
  return
}
