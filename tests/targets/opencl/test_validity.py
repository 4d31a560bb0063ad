"""What the test device cannot run still becomes valid SPIR-V, with the right instructions and no imports."""

import re
import subprocess
from pathlib import Path

import pytest

from brogue import parse
from brogue.cli.kernels import llvm_ir_to_spirv
from brogue.targets.spirv import deserialize, serialize

CLANG = ["clang-22", "-target", "spirv64", "-cl-std=CL2.0", "-S", "-emit-llvm", "-o", "-", "families.cl"]
FAMILIES = (
    "OpReservedWritePipe OpGroupCommitWritePipe OpImageQueryOrder OpImageSampleExplicitLod OpGroupNonUniformSMax"
    " OpGroupIAdd OpBuildNDRange OpGroupAsyncCopy OpGenericCastToPtrExplicit Int64Atomics ImageReadWrite printf"
    " OpEnqueueKernel OpGetKernelNDrangeSubGroupCount s_add_sat"
)
ODDITIES = (
    "CPacked OpSpecConstantOp OpAtomicCompareExchange SaturatedConversion RTP OpFUnordLessThan OpIAddCarry"
    " OpVariableLengthArrayINTEL OpRestoreMemoryINTEL sin OpControlBarrier"
)


@pytest.mark.parametrize(
    ("command", "words"),
    [([*CLANG, "-O0"], FAMILIES), ([*CLANG, "-O2", "-g"], FAMILIES), (["opt-22", "-S", "oddities.ll"], ODDITIES)],
    ids=["O0", "O2", "oddities"],
)
@pytest.mark.needs("clang-22", "opt-22", "spirv-val", "spirv-dis")
def test_valid(command, words):
    binary = llvm_ir_to_spirv(subprocess.check_output(command, cwd=Path(__file__).parent), "input.ll")
    subprocess.run(["spirv-val", "-"], input=binary, check=True)
    text = subprocess.check_output(["spirv-dis", "-"], input=binary).decode()
    assert set(words.split()) - set(text.split()) == set()
    assert set(re.findall(r'LinkageAttributes "(?!__spirv_BuiltIn)(.*)" Import', text)) <= {"open", "elsewhere", "step"}
    assert "OpCapability Shader" not in text
    again = serialize(parse(str(deserialize(binary))))
    subprocess.run(["spirv-val", "-"], input=again, check=True)
    assert set(words.split()) - set(subprocess.check_output(["spirv-dis", "-"], input=again).decode().split()) == set()
