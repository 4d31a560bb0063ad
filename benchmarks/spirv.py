"""Times SPIR-V's binary form beside mlir-translate, in whole processes, on a module of 100,000 ops."""

import random
import tempfile
from pathlib import Path

from measure import best_of, heading, row

OPS = 100_000
BUFFER = "!spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0]), Block>, StorageBuffer>"
ELEMENT = "!spirv.ptr<f32, StorageBuffer>"


def function(name: str, seeded: random.Random) -> list[str]:
    """Arithmetic on the elements of a buffer, and a selection."""
    lines = [
        f'spirv.func @{name}(%i0: i32, %x0: f32) -> f32 "None" {{',
        f"%buffer = spirv.mlir.addressof @buffer : {BUFFER}",
        "%zero = spirv.Constant 0 : i32",
    ]
    for n in range(1, 25):
        integer, real = seeded.choice(["IAdd", "IMul", "BitwiseXor"]), seeded.choice(["FAdd", "FMul", "FSub"])
        lines += [
            f"%c{n} = spirv.Constant {seeded.randrange(100)} : i32",
            f"%i{n} = spirv.{integer} %i{n - 1}, %c{n} : i32",
            f"%p{n} = spirv.AccessChain %buffer[%zero, %i{n}] : {BUFFER}, i32, i32 -> {ELEMENT}",
            f'%l{n} = spirv.Load "StorageBuffer" %p{n} : f32',
            f"%f{n} = spirv.ConvertSToF %i{n} : i32 to f32",
            f"%s{n} = spirv.{real} %l{n}, %f{n} : f32",
            f"%x{n} = spirv.GL.FMax %s{n}, %x{n - 1} : f32",
            f'spirv.Store "StorageBuffer" %p{n}, %x{n} : f32',
        ]
    return [
        *lines,
        "%less = spirv.FOrdLessThan %x24, %x0 : f32",
        "%chosen = spirv.mlir.selection -> f32 { spirv.BranchConditional %less, ^then, ^merge(%x0 : f32)",
        "^then: spirv.Branch ^merge(%x24 : f32)",
        "^merge(%value: f32): spirv.mlir.merge %value : f32 }",
        "spirv.ReturnValue %chosen : f32 }",
    ]


def module(ops: int) -> str:
    seeded = random.Random(0)
    lines = [
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {",
        f"spirv.GlobalVariable @buffer bind(0, 0) : {BUFFER}",
    ]
    while len(lines) < ops:  # each line has one op
        lines += function(f"f{len(lines)}", seeded)
    return "\n".join([*lines, "}\n"])


def main() -> None:
    heading("Translation", "brogue", "mlir-translate", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        text, binary = Path(folder, "module.mlir"), Path(folder, "module.spv")
        text.write_text(module(OPS))
        for flags in (
            ["--serialize-spirv", "--no-implicit-module", str(text), "-o", str(binary)],
            ["--deserialize-spirv", str(binary)],
        ):
            ours, theirs = best_of(5, ["brogue", "translate", *flags], ["mlir-translate-22", *flags])
            ratio = ours.seconds / theirs.seconds
            row(f"`{flags[0]}`", f"{ours.seconds:.2f} s", f"{theirs.seconds:.2f} s", f"{ratio:.1f}")


if __name__ == "__main__":
    main()
