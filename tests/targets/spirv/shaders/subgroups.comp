#version 450
// Subgroups, and numbers of other widths.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { int64_t wide; float16_t small; int16_t short_; uint8_t byte_; uint numbers[]; };

void main() {
  uint mine = numbers[gl_SubgroupInvocationID], carry;
  [[unroll]] for (int i = 0; i < 2; ++i) mine += subgroupInclusiveAdd(mine) + subgroupShuffleXor(mine, 1);
  mine = uaddCarry(mine, subgroupBroadcastFirst(mine), carry) + subgroupBallotBitCount(subgroupBallot(mine > 1));
  if (subgroupElect() && subgroupAny(carry > 0)) {
    wide = wide * -5000000000l + mine;
    small += float16_t(-1.5);
    short_ -= int16_t(-3);
    byte_ ^= uint8_t(250);
  }
  numbers[gl_SubgroupInvocationID] = mine;
}
