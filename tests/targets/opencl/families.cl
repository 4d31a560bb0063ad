// Builtins that the test device cannot run, so their translation is only validated.
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void pipes(read_only pipe int in, write_only pipe int out, global uint *count) {
  int packet;
  read_pipe(in, &packet);
  reserve_id_t id = work_group_reserve_write_pipe(out, 2);
  if (is_valid_reserve_id(id)) write_pipe(out, id, 1, &packet);
  work_group_commit_write_pipe(out, id);
  commit_read_pipe(in, reserve_read_pipe(in, 1));
  *count = get_pipe_num_packets(in) + get_pipe_max_packets(out);
}

kernel void images(image3d_t volume, image2d_array_depth_t depths, image1d_buffer_t line, image2d_msaa_t samples,
                   read_write image2d_t both, sampler_t sampler, global int4 *out) {
  out[0] = get_image_dim(volume) + get_image_channel_order(line) + (int)get_image_array_size(depths);
  out[1] = read_imagei(line, get_image_width(line)) + read_imagei(samples, (int2)1, get_image_num_samples(samples));
  write_imagef(both, (int2)0, read_imagef(depths, sampler, (float4)0) + read_imagef(depths, (int4)0));
  write_imageh(both, (int2)1, read_imageh(volume, sampler, (float4)1));
}

kernel void subgroups(global int *out, global float4 *values) {
  int x = out[get_sub_group_local_id()];
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = sub_group_any(x) + sub_group_reduce_add(x) + sub_group_broadcast(x, 1) + sub_group_elect();
  out[1] = sub_group_shuffle_xor(x, 1) + sub_group_clustered_reduce_max(x, 2) + sub_group_non_uniform_broadcast(x, x);
  out[2] = sub_group_ballot_bit_count(sub_group_ballot(x) & get_sub_group_lt_mask()) + sub_group_rotate(x, 1);
  out[3] = sub_group_clustered_reduce_logical_or(x, 4) + sub_group_shuffle_up(x, 1);
  values[0] = sub_group_broadcast(values[1], 0);
}

global atomic_long total;

kernel void others(global int *out, local float3 *near, global float3 *far, global atomic_flag *flag) {
  size_t sizes[2] = {4, 8};
  ndrange_t range = ndrange_2D(sizes);
  clk_event_t event;
  enqueue_marker(get_default_queue(), 0, 0, &event);
  event_t copied = async_work_group_strided_copy(near, far, 4, 2, 0);
  wait_group_events(1, &copied);
  prefetch(far, 2);
  int *anywhere = out[0] ? (int *)out : (int *)near;
  out[1] = get_fence(anywhere) + (to_global(anywhere) != 0) + atomic_flag_test_and_set(flag);
  atomic_work_item_fence(out[2], out[3], out[4]);
  atomic_fetch_add_explicit(&total, 1, out[5], out[6]);
  printf("%s %v2d %f\n", "text", (int2)out[7], far->x);
}

kernel void enqueues(global int *out, write_only image2d_t image, int n) {
  queue_t queue = get_default_queue();
  clk_event_t done, before[2];
  ndrange_t range = ndrange_1D(4);
  int (^plus)(int) = ^(int x) { return x + n; };
  out[0] = enqueue_kernel(queue, 0, range, ^{ out[1] = n; });
  out[2] = enqueue_kernel(queue, 0, range, 2, before, &done, ^(local void *p) { out[3] = 1; }, 8u);
  out[4] = get_kernel_work_group_size(^{}) + get_kernel_sub_group_count_for_ndrange(range, ^{}) + plus(1);
  write_imagef(image, (int2)n, 0, (float4)1);
}

kernel void long_vectors(global float16 *values, global uint *packed) {
  values[0] *= dot_acc_sat_4x8packed_us_int(packed[0], packed[1], 3) + dot_acc_sat((char4)*packed, (char4)2, 1);
}
