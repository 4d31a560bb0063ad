// RUN: brogue opt %s --split-input-file --verify-diagnostics

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  %l = Plugin.SSA : !Plugin.integer<64>
  // expected-error@+1 {{is ill-typed: Plus takes one numeric type throughout}}
  %0 = Plugin.assign Plus %i, %l : (!Plugin.integer<32>, !Plugin.integer<64>) -> !Plugin.integer<32>
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  // expected-error@+1 {{has 1 operands, but Div takes 2}}
  %0 = Plugin.assign Div %i : (!Plugin.integer<32>) -> !Plugin.integer<32>
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  // expected-error@+1 {{is ill-typed: Nop takes}}
  %0 = Plugin.assign Nop %i : (!Plugin.integer<32>) -> !Plugin.float<32>
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  %p = Plugin.SSA : !Plugin.pointer<!Plugin.integer<32>>
  // expected-error@+1 {{is ill-typed: PtrPlus takes}}
  %0 = Plugin.assign PtrPlus %p, %i : (!Plugin.pointer<!Plugin.integer<32>>, !Plugin.integer<32>) -> !Plugin.pointer<!Plugin.integer<32>>
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  %g = Plugin.decl global "g" : !Plugin.integer<32>
  // expected-error@+1 {{operand #0 is in memory; load it first}}
  %0 = Plugin.assign Negate %g : (!Plugin.integer<32>) -> !Plugin.integer<32>
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  %g = Plugin.decl global "g" : !Plugin.integer<32>
  // expected-error@+1 {{cannot store the result of Negate}}
  Plugin.assign Negate %i to %g : (!Plugin.integer<32>, !Plugin.integer<32>) -> ()
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  // expected-error@+1 {{can only assign to a place}}
  Plugin.assign Copy %i to %i : (!Plugin.integer<32>, !Plugin.integer<32>) -> ()
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  // expected-error@+1 {{needs a place in memory}}
  %0 = Plugin.address %i : (!Plugin.integer<32>) -> !Plugin.pointer<!Plugin.integer<32>>
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  %p = Plugin.SSA : !Plugin.pointer<!Plugin.integer<32>>
  // expected-error@+1 {{needs a constant integer as its offset}}
  %0 = Plugin.MemRef %p[%i] : (!Plugin.pointer<!Plugin.integer<32>>, !Plugin.integer<32>) -> !Plugin.integer<32>
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  // expected-error@+1 {{cannot give the value 1 : si64 the type}}
  %0 = "Plugin.constant value"() <{init = 1 : si64}> : () -> !Plugin.integer<32>
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  // expected-error@+1 {{needs exactly one of a callee, a target and an internal function}}
  Plugin.call() : () -> ()
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  // expected-error@+1 {{has 0 constraints for 1 operands}}
  Plugin.asm ""(%i) : (!Plugin.integer<32>) -> ()
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  %l = Plugin.SSA : !Plugin.integer<64>
  // expected-error@+1 {{it cannot compare}}
  Plugin.condition lt %i, %l : !Plugin.integer<32>, !Plugin.integer<64> [^next, ^next]
^next:
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  // expected-error@+1 {{cannot have 1 normal successors}}
  Plugin.condition lt %i, %i : !Plugin.integer<32>, !Plugin.integer<32> [^next]
^next:
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  // expected-error@+1 {{has the case 4, which is empty, overlaps another}}
  Plugin.switch %i : !Plugin.integer<32> cases(1 to 5, 4) [^next, ^next, ^next]
^next:
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  %g = Plugin.decl global "g" : !Plugin.integer<32>
  // expected-error@+1 {{can only pass scalar values to a block}}
  Plugin.fallthrough [^next(%g : !Plugin.integer<32>)]
^next(%x: !Plugin.integer<32>):
  Plugin.ret
}

// -----

Plugin.function @f : !Plugin.function<() -> !Plugin.integer<32>> {
  %i = Plugin.SSA : !Plugin.integer<32>
  %l = Plugin.SSA : !Plugin.integer<64>
  // expected-error@+1 {{the value returned must be}}
  Plugin.ret %l : !Plugin.integer<64>
^next:
  Plugin.ret
}

// -----

// expected-error@+1 {{member 'x' ends past the 32 bits of 's'}}
!s = !Plugin.struct<"s" size 32 align 32 {"x": !Plugin.integer<32> at 8 size 32 align 32}>

// -----

// expected-error@+1 {{'i32' cannot be pointed to}}
!p = !Plugin.pointer<i32>
