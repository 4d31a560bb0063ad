// RUN: brogue opt %s --buffer-loop-hoisting | filecheck %s --check-prefix=LOOP
// RUN: brogue opt %s --buffer-hoisting | filecheck %s --check-prefix=BRANCH
// RUN: brogue opt %s --promote-buffers-to-stack=max-alloc-size-in-bytes=16 | filecheck %s --check-prefix=STACK

func.func private @keep(memref<1xf32>)

// LOOP-LABEL: func @loops
// LOOP: alloc() : memref<4xf32>
// LOOP-NEXT: alloc(%dim) : memref<?xf32>
// LOOP-NEXT: scf.for
// LOOP-NEXT: affine.for
// LOOP: alloc(%arg1) : memref<?xi8>
// LOOP-NEXT: alloc() : memref<1xf32>
// LOOP: alloc() : memref<2xf32>
// LOOP: alloc() : memref<3xf32>
// LOOP: scf.forall
// LOOP-NEXT: alloc() : memref<5xf32>
// STACK-LABEL: func @loops
// STACK: alloca() : memref<4xf32>
// STACK-NOT: memref.alloca
func.func @loops(%m: memref<?xf32>, %n: index, %first: memref<3xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %m, %c0 : memref<?xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%previous = %first) -> memref<3xf32> {
    affine.for %j = 0 to 4 {
      %scratch = memref.alloc() : memref<4xf32>
      linalg.fill ins(%x : f32) outs(%scratch : memref<4xf32>)
    }
    %measured = memref.alloc(%size) : memref<?xf32>
    %negative_if_no_trips = memref.alloc(%n) : memref<?xi8>
    %given_away = memref.alloc() : memref<1xf32>
    func.call @keep(%given_away) : (memref<1xf32>) -> ()
    %freed = memref.alloc() : memref<2xf32>
    %view = memref.cast %freed : memref<2xf32> to memref<?xf32>
    memref.dealloc %view : memref<?xf32>
    %carried = memref.alloc() : memref<3xf32>
    scf.yield %carried : memref<3xf32>
  }
  scf.forall (%i) in (4) {
    %of_thread = memref.alloc() : memref<5xf32>
  }
  return
}

// BRANCH-LABEL: func @branches
// BRANCH-NEXT: alloc() : memref<f32>
// BRANCH-NEXT: scf.if
// BRANCH-NEXT: alloc() : memref<f64>
// BRANCH: scf.if
// BRANCH-NEXT: alloc() : memref<i8>
// STACK-LABEL: func @branches
// STACK: alloc() : memref<f32>
// STACK-NEXT: alloca() : memref<f64>
// STACK: alloc() : memref<i8>
func.func @branches(%c: i1, %m: memref<f32>, %other: memref<i8>) -> (f32, memref<i8>) {
  %chosen = scf.if %c -> memref<f32> {
    %yielded = memref.alloc() : memref<f32>
    %local = memref.alloc() : memref<f64>
    scf.yield %yielded : memref<f32>
  } else {
    scf.yield %m : memref<f32>
  }
  %x = memref.load %chosen[] : memref<f32>
  %result = scf.if %c -> memref<i8> {
    %returned = memref.alloc() : memref<i8>
    scf.yield %returned : memref<i8>
  } else {
    scf.yield %other : memref<i8>
  }
  return %x, %result : f32, memref<i8>
}

// A loop of blocks would fill the stack.
// STACK-LABEL: func @blocks
// STACK: alloca(%0) : memref<?xindex>
// STACK: alloc() : memref<f32>
func.func @blocks(%c: i1, %m: memref<*xf32>) {
  %rank = memref.rank %m : memref<*xf32>
  %shape = memref.alloc(%rank) : memref<?xindex>
  cf.br ^again
^again:
  %each_time = memref.alloc() : memref<f32>
  cf.cond_br %c, ^again, ^end
^end:
  return
}
