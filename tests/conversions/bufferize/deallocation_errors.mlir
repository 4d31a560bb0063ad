// RUN: brogue opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect --ownership-based-buffer-deallocation

func.func @already_freed() {
  %m = memref.alloc() : memref<4xf32>
  // expected-error @below {{memory free side-effect on MemRef value not supported!}}
  memref.dealloc %m : memref<4xf32>
  return
}

// -----

func.func @freed_twice() {
  // expected-note @below {{to free it yourself}}
  %m = memref.alloc() : memref<4xf32>
  // expected-error @below {{may free a buffer that is also freed automatically}}
  memref.dealloc %m {bufferization.manual_deallocation} : memref<4xf32>
  return
}

// -----

func.func @stored(%cell: memref<memref<4xf32>>) {
  // expected-note @below {{to free it yourself}}
  %m = memref.alloc() : memref<4xf32>
  // expected-error @below {{stores a buffer in memory}}
  memref.store %m, %cell[] : memref<memref<4xf32>>
  return
}

// -----

func.func @unknown_region() {
  %r = "some.region"() ({
    %m = memref.alloc() : memref<4xf32>
    // expected-error @below {{may use or pass on a buffer that its block must free}}
    "some.end"(%m) : (memref<4xf32>) -> ()
  }) : () -> memref<4xf32>
  return
}

// -----

func.func @shifted(%c: i1, %i: index, %other: memref<2xi8>) -> memref<2xi8> {
  %m = memref.alloc() : memref<4xi8>
  // expected-error @below {{hides the address}}
  %v = memref.view %m[%i][] : memref<4xi8> to memref<2xi8>
  %r = arith.select %c, %v, %other : memref<2xi8>
  return %r : memref<2xi8>
}
