// RUN: brogue opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics | filecheck %s

func.func @skips_the_definition(%c: i1) -> f32 {
  cf.cond_br %c, ^loop, ^exit
^loop:
  // expected-note@+1 {{operand defined here (op in the same region)}}
  %v = arith.constant 1.0 : f32
  cf.cond_br %c, ^loop, ^exit
^exit:
  // expected-error@+1 {{operand #0 does not dominate this use}}
  return %v : f32
}

// -----

// expected-note@+1 {{operand defined as a block argument (block #1 in a parent region)}}
func.func @argument_of_a_sibling(%c: i1) {
  cf.cond_br %c, ^left(%c : i1), ^right
^left(%x: i1):
  return
^right:
  scf.if %c {
    // expected-error@+1 {{operand #0 does not dominate this use}}
    "a.use"(%x) : (i1) -> ()
  }
  return
}

// -----

func.func @own_result_in_own_region(%c: i1) {
  // expected-note@+1 {{operand defined here (op in a parent region)}}
  %r = scf.execute_region -> i1 {
    // expected-error@+1 {{operand #0 does not dominate this use}}
    scf.yield %r : i1
  }
  return
}

// -----

%outer = "a.make"() : () -> i1
// expected-note@+1 {{required by region isolation constraints}}
func.func @isolated() -> i1 {
  // expected-error@+1 {{using value defined outside the region}}
  return %outer : i1
}

// -----

// Unreachable code and graph regions need no dominance.
// CHECK-LABEL: @exempt
// CHECK: "a.use"(%1)
// CHECK: %0 = arith.addi %0, %0
func.func @exempt() {
  "a.graph"() ({
    %cycle = "a.node"() ({ "a.use"(%cycle) : (i1) -> () }) : () -> i1
  }) : () -> ()
  return
^dead:
  %self = arith.addi %self, %self : i8
  return
}
