"""The builtins of extensions give the instructions that llc gives."""

import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

import brogue
from brogue.cli.kernels import llvm_ir_to_spirv
from brogue.dialects.spirv import grammar
from brogue.targets.spirv import deserialize, serialize

pytestmark = pytest.mark.skipif(not all(map(shutil.which, ["llc-22", "spirv-val"])), reason="needs llc and spirv-val")
CASES = (Path(__file__).parent / "extensions.ll").read_text().split("; -----\n")
HEADING = re.compile(r"^; (SPV_\S+): (.*)", re.MULTILINE)
TARGET = 'target triple = "spirv64-unknown-unknown"\n'


def completed(case):
    """With a declaration for each function that it calls."""
    calls = re.findall(r"call (.*) (@_Z\w+)\((.*)\)", case)
    value = r" (?:%\w+|-?\d+|true|false)(?=, [a-z<]|$)"
    masked = [(result, name, re.sub(r"(?<!,)" + value, "", listed)) for result, name, listed in calls]
    return TARGET + case + "".join(f"declare {result} {name}({listed})\n" for result, name, listed in masked)


def instructions(binary, pattern):
    """Those whose names match. An id is its constant's value or its integer type's width, or else says nothing."""
    words, at = struct.unpack(f"<{len(binary) // 4}I", binary), 5
    meanings, found = {}, []
    while at < len(words):
        entry, operands = grammar.instructions().by_number[words[at] & 0xFFFF], words[at + 1 : at + (words[at] >> 16)]
        at += words[at] >> 16
        if entry.name == "OpTypeInt":
            meanings[operands[0]] = f"i{operands[1]}"
        elif entry.name in ("OpConstant", "OpConstantNull") and meanings.get(operands[0]) == "i32":
            meanings[operands[1]] = sum(operands[2:])
        elif entry.name in ("OpLoad", "OpUConvert", "OpBitwiseOr") and "Fixed" in pattern:
            meanings[operands[1]] = meanings.get(operands[0])
        elif entry.name == "OpCapability" and "INTEL" in grammar.enumerants("Capability").by_number[operands[0]].name:
            found.append(("capability", operands[0]))
        elif re.fullmatch(f"Op(?:{pattern})", entry.name) and (entry.name != "OpDecorate" or operands[1] > 6000):
            kinds = [each.kind for each in entry.operands]
            kinds += kinds[-1:] * len(operands)
            said = [
                meanings.get(word) if kind[:2] == "Id" else word for kind, word in zip(kinds, operands, strict=False)
            ]
            found.append((entry.name, *said))
    return sorted(found, key=str)


def is_valid(binary):
    return subprocess.run(["spirv-val", "-"], input=binary, capture_output=True).returncode == 0


@pytest.mark.parametrize("case", CASES, ids=lambda case: HEADING.search(case)[1].split("+")[-1])
def test_builtins_agree_with_llc(case):
    (extensions, pattern), source = HEADING.search(case).groups(), completed(case).encode()
    command = ["llc-22", "-O0", "-filetype=obj", f"--spirv-ext=+{extensions}"]
    theirs = subprocess.run(command, input=source, capture_output=True, check=True).stdout
    ours = llvm_ir_to_spirv(source, "case.ll")
    assert any(each[0] != "capability" for each in instructions(theirs, pattern))
    assert instructions(ours, pattern) == instructions(theirs, pattern)
    assert is_valid(ours) or not is_valid(theirs)  # spirv-val does not know Intel's drafts
    again = serialize(brogue.parse(str(deserialize(ours))))
    assert instructions(again, pattern) == instructions(ours, pattern)


def test_a_media_block_has_its_image_first():
    """llc keeps the order of the call's arguments, against the extension's specification."""
    image = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image'
    name = "_Z35intel_sub_group_media_block_read_uiDv2_iii14ocl_image2d_ro"
    call = f"call i32 @{name}(<2 x i32> %at, i32 2, i32 8, {image})"
    source = completed(f"define spir_kernel void @k({image}, <2 x i32> %at) {{\n%a = {call}\nret void\n}}\n")
    text = str(deserialize(llvm_ir_to_spirv(source.encode(), "case.ll")))
    assert "INTEL.SubgroupImageMediaBlockRead %arg0, %arg1, %cst2_i32, %cst8_i32 :" in text


def test_predicated_accesses():
    """llc 22 has other opcodes for these than Khronos gave them."""
    source = completed("""define spir_kernel void @k(ptr addrspace(1) %p) {
      %a = call i32 @_Z27__spirv_PredicatedLoadINTELPU3AS1Kibi(ptr addrspace(1) %p, i1 true, i32 9)
      call void @_Z28__spirv_PredicatedStoreINTELPU3AS1Kiib(ptr addrspace(1) %p, i32 5, i1 true)
      ret void\n}\n""")
    assert instructions(llvm_ir_to_spirv(source.encode(), "case.ll"), r"Predicated\w+") == [
        ("OpPredicatedLoadINTEL", "i32", None, None, None, 9),
        ("OpPredicatedStoreINTEL", None, 5, None),
        ("capability", 6257),
    ]


def test_arithmetic_of_bfloat16_is_done_in_floats():
    body = "%a = load bfloat, ptr addrspace(1) %p\n%b = fmul bfloat %a, 0xR4040\nstore bfloat %b, ptr addrspace(1) %p"
    source = f"{TARGET}define spir_kernel void @k(ptr addrspace(1) %p) {{\n{body}\nret void\n}}"
    binary = llvm_ir_to_spirv(source.encode(), "case.ll")
    assert is_valid(binary)
    assert re.search(r"FMul .* : f32\n.*FConvert .* : f32 to bf16", str(deserialize(binary)))


def test_a_forbidden_extension_is_an_error():
    with pytest.raises(brogue.Error, match="need the extension SPV_INTEL_subgroups"):
        llvm_ir_to_spirv(completed(CASES[0]).encode(), "case.ll", "-SPV_INTEL_subgroups")
