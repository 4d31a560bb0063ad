"""Any instruction goes through the reader, the text form and the writer with all that it says."""

import shutil
import struct
import subprocess
from pathlib import Path

import pytest

import brogue
from brogue.dialects import spirv
from brogue.dialects.spirv import grammar
from brogue.targets.spirv import deserialize, serialize
from brogue.targets.spirv.plans import plan_for

HERE = Path(__file__).parent
CASES = (HERE / "rare.spvasm").read_text().split("; -----\n")
needs_tools = pytest.mark.skipif(not shutil.which("spirv-val"), reason="needs spirv-tools")


def tool(data, *command):
    done = subprocess.run(command, input=data, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def assembled(text):
    return tool(text.encode(), "spirv-as", "--target-env", "spv1.6", "-", "-o", "-")


@pytest.fixture
def differences(monkeypatch):
    monkeypatch.syspath_prepend(HERE.parents[2] / "tools/conformance")
    from lib.spirv_facts import differences

    return differences


@needs_tools
@pytest.mark.parametrize("case", CASES, ids=["scopes", "types", "kernel", "fragment"])
def test_nothing_is_lost(case, differences, capsys):
    before = assembled(case)
    text = str(deserialize(before))
    assert [line for line in case.splitlines() if line.startswith("; HAS ") and line[6:] not in text] == []
    after = serialize(brogue.parse(text))
    if "AliasDomainDecl" not in case:  # spirv-val has no place for these, though their extension does
        tool(after, "spirv-val", "-")
    assert differences(before, after) == []
    assert capsys.readouterr().err == ""


@needs_tools
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("NonPrivatePointer 4 %two", "NonPrivatePointer 4 %one"),
        ("OpDecorate %i NonUniform\n", ""),
        ("Binding 3", "Binding 2"),
        ("PartialCount 2 4", "PartialCount 2 8"),
        ("%bool %i %read", "%bool %read %i"),
        ("0 Offset 0", "0 Offset 4"),
        ("LocalSize 2", "LocalSize 1"),
    ],
)
def test_the_comparison_sees_a_loss(old, new, differences):
    assert differences(assembled(CASES[0]), assembled(CASES[0].replace(old, new)))


@needs_tools
def test_equal_declarations_stay_apart():
    after = serialize(brogue.parse(str(deserialize(assembled(CASES[2])))))
    assert tool(after, "spirv-dis", "-").count(b"OpAliasScopeDeclINTEL") == 2


@needs_tools
def test_what_spirv_forbids_too_is_still_an_error():
    with pytest.raises(brogue.Error, match=r"at word \d+: 'spirv.ULessThan' op"):
        deserialize(assembled(CASES[0].replace("%bool %i %read", "%bool %i %both")))


def words_of(operand):
    """Each optional operand is given, and each mask has all its bits that bring operands. %9 is the only value."""
    if grammar.is_bit_enum(operand.kind):
        entries = [each for each in grammar.enumerants(operand.kind).by_number.values() if each.operands]
        brought = [word for entry in entries for each in entry.operands for word in words_of(each)]
        return [sum(each.number for each in entries), *brought]
    if grammar.is_enum(operand.kind):
        return [next(iter(grammar.enumerants(operand.kind).by_number))]
    word = {"IdResultType": 3, "IdResult": 10}.get(operand.kind, 9 if operand.kind.startswith("Id") else 64)
    return [word] * (2 if operand.quantifier == "*" else 1)


def test_each_instruction_of_a_function_keeps_its_operands():
    table, checked = grammar.instructions(), 0

    def words(name, *operands):
        return [(len(operands) + 1) << 16 | table.by_name[name].number, *operands]

    for entry in table.by_number.values():
        plan = plan_for(grammar.CORE, entry.number)
        if plan is None or not plan.is_from_grammar or plan.is_constant or plan.is_declaration or plan.is_logical_copy:
            continue
        operands = [word for each in entry.operands for word in words_of(each)]
        given = [0x07230203, 0x10600, 0, 11, 0, *words("OpMemoryModel", 0, 1), *words("OpTypeVoid", 1)]
        given += [*words("OpTypeInt", 3, 32, 0), *words("OpTypeFunction", 2, 1, 3), *words("OpFunction", 1, 4, 0, 2)]
        given += [*words("OpFunctionParameter", 3, 9), *words("OpLabel", 5), *words(entry.name, *operands)]
        given += [*words("OpReturn") * (not plan.spec.is_terminator), *words("OpFunctionEnd")]
        text = str(deserialize(struct.pack(f"<{len(given)}I", *given)))
        binary = serialize(brogue.parse(text))
        written = struct.unpack(f"<{len(binary) // 4}I", binary)
        assert words(entry.name, *operands)[0] in written, entry.name
        assert str(deserialize(binary)).partition("(")[2] == text.partition("(")[2]
        checked += 1
    assert checked > 500


def test_a_long_composite_is_continued():
    count = 70_000
    values = ", ".join(str(index % 7) for index in range(count))
    source = f"""spirv.module Physical64 OpenCL
        requires #spirv.vce<v1.0, [Kernel, LongConstantCompositeINTEL], [SPV_INTEL_long_composites]> {{
      spirv.func @f() "None" {{
        %0 = spirv.Constant dense<[{values}]> : tensor<{count}xi32> : !spirv.array<{count} x i32>
        %1 = spirv.CopyObject %0 : (!spirv.array<{count} x i32>) -> !spirv.array<{count} x i32>
        spirv.Return
      }}
    }}"""
    [constant] = deserialize(serialize(brogue.parse(source))).walk(spirv.Constant)
    assert [each.value for each in constant.value] == [index % 7 for index in range(count)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%0 = spirv.OpLoad %x {memory_access = #spirv.memory_access<MakePointerVisible>} : (i32) -> i32", "takes 1"),
        ("%0 = spirv.OpLoad %x {memory_access = #spirv.memory_access<Aligned>} : (i32) -> i32", "have 'alignment'"),
        ("%0 = spirv.Fwidth %x, %x : (i32, i32) -> i32", "operand"),
        ("%0 = spirv.Undef : !spirv.type<Colour>", "no instruction OpTypeColour"),
        ("%0 = spirv.Undef : !spirv.type<Int>", "wrong number of operands"),
    ],
)
def test_the_shape_is_verified(line, message):
    with pytest.raises(brogue.Error, match=message):
        brogue.parse(f"func.func @f(%x: i32) {{\n{line}\nreturn\n}}")


def test_python_has_a_class_for_each():
    assert spirv.KHRTraceRay.instruction().name == "OpTraceRayKHR"
    assert spirv.OpLoad is spirv.DIALECT.op("spirv.OpLoad") is not spirv.Load
    assert spirv.GLInterpolateAtCentroid.extended_set() == "GLSL.std.450"
    assert not hasattr(spirv, "Phi")


@needs_tools
@pytest.mark.parametrize(("type", "first", "second"), [("3 0", 5, 2), ("40 0", 1 << 39, 1)])
def test_a_switch_on_an_integer_of_an_odd_width(type, first, second):
    before = assembled(f"""
        OpCapability Addresses
        OpCapability Kernel
        OpCapability ArbitraryPrecisionIntegersINTEL
        OpExtension "SPV_INTEL_arbitrary_precision_integers"
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %f "f"
        %void = OpTypeVoid
        %odd = OpTypeInt {type}
        %signature = OpTypeFunction %void %odd
        %f = OpFunction %void None %signature
        %x = OpFunctionParameter %odd
        %entry = OpLabel
        OpSwitch %x %done {first} %never {second} %done
        %done = OpLabel
        OpReturn
        %never = OpLabel
        OpUnreachable
        OpFunctionEnd""")
    lines = tool(serialize(brogue.parse(str(deserialize(before)))), "spirv-dis", "--raw-id", "-").decode().splitlines()
    starts = {line.split()[0]: lines[at + 1].strip() for at, line in enumerate(lines) if "OpLabel" in line}
    (switch,) = [line.split()[2:] for line in lines if "OpSwitch" in line]
    expected = ["OpReturn", str(first), "OpUnreachable", str(second), "OpReturn"]
    assert [starts.get(word, word) for word in switch] == expected
