// REQUIRES: mlir-opt-22
// RUN: brogue opt --verify-roundtrip %s | diff - <(mlir-opt-22 %s)
// RUN: brogue opt --emit-bytecode %s | mlir-opt-22 | diff - <(mlir-opt-22 %s)
// RUN: mlir-opt-22 --emit-bytecode %s | brogue opt | diff - <(mlir-opt-22 %s)

func.func private @types(
  !quant.any<u3>, !quant.any<i16<-100:100>:bf16>, !quant.calibrated<f64<-0.1:7.0>>,
  !quant.uniform<u8<0:255>:f32, 0.1:0>, !quant.uniform<i32<-5:5>:f16, 0.25:-3>,
  !quant.uniform<i4:f32:2, {0.5, 0.3:-1, 8.0:2}>,
  !quant.uniform<u8:f16:{0:1, 2:4}, {{{0.1:200, 0.2}}, {{0.3, 0.4:7}}}>)

!axis = !quant.uniform<i8:f32:1, {0.5:3, 2.0}>
func.func @casts(%x: tensor<?x2xf32>) -> (tensor<?x2xf32>, tensor<?x2xi8>) {
  %0 = quant.qcast %x : tensor<?x2xf32> to tensor<?x2x!axis>
  %1 = quant.dcast %0 : tensor<?x2x!axis> to tensor<?x2xf32>
  %2 = quant.scast %0 : tensor<?x2x!axis> to tensor<?x2xi8>
  return %1, %2 : tensor<?x2xf32>, tensor<?x2xi8>
}
