#version 450
// Workgroup memory, barriers, atomics, push constants and specialisation constants.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int SCALE = 3;
layout(constant_id = 2) const bool NEGATE = false;
const uint DOUBLED = SCALE * 2;

layout(push_constant) uniform Push { uint count; int bias; } push;
layout(binding = 0) readonly buffer Input { int numbers[]; };
layout(binding = 1) coherent buffer Output { int total; uint groups; int largest; uint size; };

shared int partial[64];

void main() {
  uint local = gl_LocalInvocationID.x, at = gl_GlobalInvocationID.x;
  partial[local] = at < push.count && at < numbers.length() ? numbers[at] * SCALE + push.bias : 0;
  atomicMax(largest, partial[local]);
  memoryBarrierShared();
  barrier();
  for (uint step = gl_WorkGroupSize.x / 2; step > 0; step >>= 1) {
    if (local < step) partial[local] += partial[local + step];
    barrier();
  }
  if (local != 0) return;
  atomicAdd(total, NEGATE ? -partial[0] : partial[0]);
  atomicAdd(groups, 1);
  size = gl_WorkGroupSize.x + DOUBLED;
}
