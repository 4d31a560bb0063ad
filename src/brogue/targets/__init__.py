"""What IR is written as, and run on.

Each package takes a module that is already in its dialect, or lowers a copy. `llvm_ir` writes the `llvm` dialect as
text, which `cpu` compiles and calls. `spirv` writes and reads SPIR-V binaries, which `vulkan` and `opencl` run.
"""
