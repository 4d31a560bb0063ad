// RUN: brogue opt --canonicalize --cse %s | filecheck %s

// CHECK-LABEL: @waits
// CHECK-NEXT: gpu.wait [%arg0]
// CHECK-NEXT: return
func.func @waits(%t: !gpu.async.token) {
  %idle = gpu.wait async
  %same = gpu.wait async [%t, %idle]
  %unused = gpu.wait async [%t, %t]
  gpu.wait [%idle]
  gpu.wait [%same]
  return
}

// CHECK-LABEL: @copies
// CHECK-NEXT: gpu.memcpy %arg1, %arg0 : memref<?xi8>, memref<3xi8>
// CHECK-NOT: gpu.memcpy
// CHECK: return %arg2
func.func @copies(%from: memref<3xi8>, %to: memref<?xi8>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %any = memref.cast %from : memref<3xi8> to memref<?xi8>
  gpu.memcpy %to, %any : memref<?xi8>, memref<?xi8>
  %unread = gpu.alloc(%n) : memref<?xi8>
  gpu.memcpy %unread, %to : memref<?xi8>, memref<?xi8>
  %size = memref.dim %unread, %c0 : memref<?xi8>
  gpu.dealloc %unread : memref<?xi8>
  return %size : index
}

// CHECK-LABEL: @launch
// CHECK: gpu.launch
// CHECK-NEXT: gpu.barrier
// CHECK-NEXT: %[[SUM:.*]] = gpu.all_reduce add %arg1 uniform
// CHECK: gpu.printf "", %c0, %[[SUM]], %arg1 :
// CHECK: %[[FIRST:.*]] = gpu.subgroup_broadcast %arg1
// CHECK-NEXT: scf.if
// CHECK-NEXT: %[[INNER:.*]] = gpu.subgroup_broadcast %arg1
// CHECK-NEXT: %[[PART:.*]] = gpu.subgroup_reduce add %arg1 :
// CHECK-NEXT: gpu.printf "", %[[FIRST]], %[[INNER]], %[[PART]] :
func.func @launch(%n: index, %x: i32, %some: i1) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.barrier
    gpu.barrier
    %sum = gpu.all_reduce add %x {} : (i32) -> i32
    %own = gpu.subgroup_reduce add %x cluster(size = 1) : (i32) -> i32
    gpu.printf "", %by, %sum, %own : index, i32, i32
    %first = gpu.subgroup_broadcast %x, first_active_lane : i32
    %again = gpu.subgroup_broadcast %first, first_active_lane : i32
    scf.if %some {
      %inner = gpu.subgroup_broadcast %x, first_active_lane : i32
      %part = gpu.subgroup_reduce add %x : (i32) -> i32
      gpu.printf "", %again, %inner, %part : i32, i32, i32
    }
    gpu.terminator
  }
  return
}
