__kernel __attribute__((reqd_work_group_size(8, 4, 1))) __attribute__((vec_type_hint(float4)))
void blur(read_only image2d_t image, sampler_t sampler, __global float4 *out) {
  __local float4 row[8];
  int x = get_local_id(0);
  row[x] = read_imagef(image, sampler, (int2)(x, get_global_id(1)));
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = row[x] + row[7 - x].wzyx;
}
