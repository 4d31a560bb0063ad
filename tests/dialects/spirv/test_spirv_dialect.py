"""The `spirv` dialect from Python: its tables, and that its folds keep meaning."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brogue
from brogue.declare import result
from brogue.dialects import spirv
from brogue.dialects.spirv import grammar
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Block
from brogue.ir.spec import OPTIONAL, VARIADIC
from brogue.ir.types import F32, I32, IntegerType, VectorType
from brogue.rewrite.behaviour import fold

OPS = [spirv.DIALECT.op(name) for name in spirv.DIALECT.op_names]
GRAMMAR_KINDS = {
    "value": ("IdRef", "IdScope", "IdMemorySemantics"),
    "constant": ("IdScope", "IdMemorySemantics", "IdRef"),
    "type": ("IdRef",),
    "integer": ("LiteralInteger",),
    "integers": ("LiteralInteger",),
}


@pytest.mark.parametrize("cls", [cls for cls in OPS if cls.IS_REGULAR], ids=lambda cls: cls.SPEC.name)
def test_slots_follow_the_grammar(cls):
    wanted = [each for each in cls.instruction().operands if each.kind not in ("IdResultType", "IdResult")]
    slots = list(cls.slots())
    for operand in wanted:
        if not slots:
            assert operand.quantifier
            break
        slot = slots.pop(0)
        assert grammar.is_enum(operand.kind) if slot.kind == "enum" else operand.kind in GRAMMAR_KINDS[slot.kind]
        if operand.kind in ("MemoryAccess", "ImageOperands"):  # their bits bring further words
            assert slots.pop(0).arity in (OPTIONAL, VARIADIC)
    assert [slot.name for slot in slots] == []


def test_ops_know_their_instructions():
    assert (spirv.IAdd.extended_set(), spirv.IAdd.instruction().number) == ("", 128)
    assert (spirv.GLSqrt.extended_set(), spirv.GLSqrt.instruction().number) == ("GLSL.std.450", 31)
    assert (spirv.CLSAbs.extended_set(), spirv.CLSAbs.instruction().number) == ("OpenCL.std", 141)
    assert spirv.KHRAssumeTrue.instruction().name == "OpAssumeTrueKHR"
    assert spirv.Loop.instruction() is None


def test_needs_come_from_the_instruction_its_enums_and_types():
    (value,) = Block([I32]).arguments
    needs = spirv.GroupNonUniformIAdd("Subgroup", "ClusteredReduce", value, value, result_types=[I32]).needs()
    assert needs.min_version == "v1.3"
    assert needs.capabilities[1] == ("GroupNonUniformClustered",)
    narrow = spirv.type_needs(spirv.PointerType(IntegerType(8), "Uniform"))
    assert (narrow.capabilities, narrow.extensions) == (
        [("UniformAndStorageBuffer8BitAccess",), ("Shader",)],
        [("SPV_KHR_8bit_storage",)],
    )


def test_any_op_with_the_trait_can_be_a_specialisation_constant():
    class Twice(spirv.SpirvOp, name="mine.twice", traits=(spirv.USABLE_IN_SPEC_CONSTANT_OP,)):
        result: brogue.Value = result(I32)

    spirv.SpecConstantOperation.wrap(Twice()).verify_regions()
    with pytest.raises(brogue.Error, match="invalid enclosed op"):
        spirv.SpecConstantOperation.wrap(spirv.Undef(result_types=[I32])).verify_regions()
    assert sum("UsableInSpecConstantOp" in cls.SPEC.trait_by_name for cls in OPS) == 37


def test_constructors_infer_result_types():
    pointer, index = Block([spirv.PointerType(spirv.ArrayType(VectorType([2], F32), 4), "Private"), I32]).arguments
    row = spirv.Load(spirv.AccessChain(pointer, [index]).result).result
    assert spirv.CompositeExtract(row, [1]).result.type is F32
    assert str(spirv.FOrdLessThan(row, row).result.type) == "vector<2xi1>"


def signed(bits):
    return bits - 256 if bits > 127 else bits


def divides(a, b):
    return b != 0 and (a, b) != (128, 255)


MEANINGS = {
    "IAdd": lambda a, b: a + b,
    "ISub": lambda a, b: a - b,
    "IMul": lambda a, b: a * b,
    "SDiv": lambda a, b: int(signed(a) / signed(b)) if divides(a, b) else None,
    "SRem": lambda a, b: abs(signed(a)) % abs(signed(b)) * (-1 if a > 127 else 1) if divides(a, b) else None,
    "SMod": lambda a, b: signed(a) % signed(b) if divides(a, b) else None,
    "UDiv": lambda a, b: a // b if b else None,
    "UMod": lambda a, b: a % b if b else None,
    "BitwiseAnd": lambda a, b: a & b,
    "BitwiseOr": lambda a, b: a | b,
    "BitwiseXor": lambda a, b: a ^ b,
    "ShiftLeftLogical": lambda a, b: a * 2**b if b < 8 else None,
    "ShiftRightLogical": lambda a, b: a // 2**b if b < 8 else None,
    "ShiftRightArithmetic": lambda a, b: signed(a) // 2**b if b < 8 else None,
    "SLessThan": lambda a, b: signed(a) < signed(b),
    "UGreaterThanEqual": lambda a, b: a >= b,
}
BYTES = st.sampled_from([0, 1, 7, 8, 127, 128, 255]) | st.integers(0, 255)


@settings(max_examples=60)
@given(BYTES, BYTES)
def test_folds_keep_meaning(a, b):
    left, right = (spirv.Constant(IntegerAttr(each, IntegerType(8))).result for each in (a, b))
    for name, meaning in MEANINGS.items():
        folded, wanted = fold(getattr(spirv, name)(left, right)), meaning(a, b)
        if wanted is None:
            assert folded is None, name
        else:
            found = folded[0] if isinstance(folded[0], IntegerAttr) else folded[0].op.value
            assert found.unsigned == wanted % 256, name
