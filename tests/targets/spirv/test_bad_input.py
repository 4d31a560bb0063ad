"""What cannot be read or written is an error that says where, and costs little."""

import random
import struct
from pathlib import Path

import pytest

import brogue
from brogue.dialects.spirv import grammar
from brogue.targets.spirv import deserialize, serialize

CASES = (Path(__file__).parent / "cases.mlir").read_text().split("// -----\n")


@pytest.fixture(scope="module")
def binaries():
    return [serialize(brogue.parse(case)) for case in CASES]


def pack(words):
    return struct.pack(f"<{len(words)}I", *words)


def assemble(*instructions):
    """After the header and the memory model, which take 8 words."""
    words = [0x07230203, 0x10000, 0, 0xFFFFFFFF, 0]
    for name, *operands in [("OpMemoryModel", 0, 1), *instructions]:
        words += [(len(operands) + 1) << 16 | grammar.instructions().by_name[name].number, *operands]
    return pack(words)


FUNCTION = [("OpTypeVoid", 1), ("OpTypeFunction", 2, 1), ("OpFunction", 1, 3, 0, 2), ("OpLabel", 4)]
INTEGER = ("OpTypeInt", 1, 32, 0)


def test_either_byte_order(binaries):
    big = serialize(brogue.parse(CASES[2]), byte_order="big")
    assert big == struct.pack(f">{len(big) // 4}I", *struct.unpack(f"<{len(big) // 4}I", binaries[2]))
    assert str(deserialize(big)) == str(deserialize(binaries[2]))


@pytest.mark.parametrize(
    ("binary", "message"),
    [
        (b"", "not a SPIR-V binary"),
        (assemble()[:-2], "cut off"),
        (assemble() + pack([0xFFFF0005, 1]), "at word 8: OpName claims 65535 words"),
        (assemble() + pack([0]), "at word 8: OpNop claims 0 words"),
        (assemble() + pack([0x1FFF0]), "at word 8: SPIR-V has no opcode 65520"),
        (assemble(("OpEmitVertex",)), "at word 8: OpEmitVertex cannot stand here"),
        (assemble(*FUNCTION, ("OpCapability", 1)), "at word 20: OpCapability cannot stand here"),
        (assemble(("OpConditionalCapabilityINTEL", 1, 1)), "at word 8: brogue lacks the instruction OpConditionalCap"),
        (assemble(*FUNCTION, ("OpReturn",)), "ends inside a function"),
        (assemble(*FUNCTION, ("OpBranch", 5), ("OpFunctionEnd",)), "the block %5 is missing"),
        (assemble(*FUNCTION, ("OpReturnValue", 9)), "at word 20, in OpReturnValue: %9 is not a value"),
        (assemble(INTEGER, ("OpConstant", 1, 2, 7), ("OpTypePointer", 3, 7, 2)), "at word 16, .* %2 is not a type"),
        (
            assemble(INTEGER, ("OpConstant", 1, 2, 0xFFFFFFFF), ("OpTypeTensorARM", 3, 1, 2)),
            "has 4294967295 parts",
        ),
        (
            assemble(
                INTEGER,
                ("OpConstant", 1, 2, 0xFFFFFFFF),
                ("OpTypeVector", 3, 1, 2),
                ("OpTypeArray", 4, 3, 2),
                ("OpConstantNull", 4, 5),
            ),
            "in OpConstantNull: a type or constant has",
        ),
        (assemble(INTEGER, *[("OpTypeStruct", id + 1, id, id) for id in range(1, 60)]), "the limit is 4194304"),
        (assemble(INTEGER, *[("OpTypePointer", id + 1, 7, id) for id in range(1, 3000)]), "deeper than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read(binary, message):
    with pytest.raises(brogue.Error, match=f"^shader.spv: error: .*{message}"):
        deserialize(binary, "shader.spv")


def test_seeded_damage_gives_a_module_or_an_error(binaries):
    seeded, refused = random.Random(0), 0
    for _ in range(800):
        binary = seeded.choice(binaries[1:])
        words = list(struct.unpack(f"<{len(binary) // 4}I", binary))
        at = seeded.randrange(len(words))
        words[at] = seeded.choice([seeded.randrange(words[3]), 0xFFFFFFFF, words[at] ^ 1 << seeded.randrange(32)])
        try:
            serialize(deserialize(pack(words if seeded.random() < 0.9 else words[:at])))
        except brogue.Error:
            refused += 1
    assert 400 < refused < 800


def module(body, requires="requires #spirv.vce<v1.0, [Shader], []>"):
    return f"spirv.module Logical GLSL450 {requires} {{\n{body}\n}}"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "expected one 'spirv.module' to serialize, but found 0"),
        (module("", ""), ":1:1: error: module must have 'vce_triple'"),
        (module("spirv.GlobalVariable @v {colour} : !spirv.ptr<f32, Input>"), ":2:1: .*attribute with name : colour"),
        (module("spirv.GlobalVariable @v {flat = 1} : !spirv.ptr<f32, Input>"), ":2:1: .*Flat takes no value"),
        (
            module(
                'spirv.func @f() "None" {\n%0 = spirv.Constant dense<1> : tensor<999999999xi32> : '
                "!spirv.array<999999999 x i32>\nspirv.Return }"
            ),
            ":3:6: error: OpConstantComposite would take 1000000002 words",
        ),
    ],
    ids=range(5),
)
def test_what_cannot_be_written(source, message):
    with pytest.raises(brogue.Error, match=message):
        serialize(brogue.parse(source))
