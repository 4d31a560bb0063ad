// A product in tiles of 16x16 for blocks, and of one element for threads. `test_gpu_loops.py` runs it.
func.func @mm(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %k = tensor.dim %a, %c1 : tensor<?x?xf32>
  %n = tensor.dim %b, %c1 : tensor<?x?xf32>
  %r = scf.forall (%i, %j) = (0, 0) to (%m, %n) step (16, 16) shared_outs(%o = %c) -> tensor<?x?xf32> {
    %h = affine.min affine_map<(d0)[s0] -> (16, s0 - d0)>(%i)[%m]
    %w = affine.min affine_map<(d0)[s0] -> (16, s0 - d0)>(%j)[%n]
    %ta = tensor.extract_slice %a[%i, 0] [%h, %k] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
    %tb = tensor.extract_slice %b[0, %j] [%k, %w] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
    %tc = tensor.extract_slice %o[%i, %j] [%h, %w] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
    %t = scf.forall (%y, %x) in (%h, %w) shared_outs(%p = %tc) -> tensor<?x?xf32> {
      %ua = tensor.extract_slice %ta[%y, 0] [1, %k] [1, 1] : tensor<?x?xf32> to tensor<1x?xf32>
      %ub = tensor.extract_slice %tb[0, %x] [%k, 1] [1, 1] : tensor<?x?xf32> to tensor<?x1xf32>
      %uc = tensor.extract_slice %p[%y, %x] [1, 1] [1, 1] : tensor<?x?xf32> to tensor<1x1xf32>
      %u = linalg.matmul ins(%ua, %ub : tensor<1x?xf32>, tensor<?x1xf32>) outs(%uc : tensor<1x1xf32>) -> tensor<1x1xf32>
      scf.forall.in_parallel { tensor.parallel_insert_slice %u into %p[%y, %x] [1, 1] [1, 1] : tensor<1x1xf32> into tensor<?x?xf32> }
    } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
    scf.forall.in_parallel { tensor.parallel_insert_slice %t into %o[%i, %j] [%h, %w] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32> }
  } {mapping = [#gpu.block<y>, #gpu.block<x>]}
  return %r : tensor<?x?xf32>
}
