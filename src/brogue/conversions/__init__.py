"""Passes that lower one dialect to another, each in a module named `<a>_to_<b>`.

A conversion takes verified ops of its source dialects, and leaves ops of its target in their place. It lies here, and
not in a dialect's folder, so that neither dialect imports the other. The way to the CPU is `scf_to_cf` and then
`to_llvm`, after `pd_to_linalg` for a model. `to_spirv` leads to Vulkan, and `llvm_to_spirv` to OpenCL.
"""
