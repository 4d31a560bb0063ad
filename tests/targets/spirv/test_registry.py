"""Each distinct type has one id, behind a handle that a value's id cannot stand in for."""

import subprocess
import sys

import pytest

from brogue import Error
from brogue.dialects.spirv import ArrayType, PointerType
from brogue.targets.spirv import TypeId, TypeRegistry
from brogue.types import F32, I32, INDEX, NONE, FunctionType, IntegerType


def test_a_type_has_one_handle():
    types = TypeRegistry()
    assert types.get(I32) is types.get(IntegerType(32, "unsigned"))
    assert types.pointer(types.get(F32), "Function") is types.get(PointerType(F32, "Function"))
    assert types.function(types.get(NONE), [types.get(I32)]) is types.get(FunctionType([I32], []))


def test_distinct_types_have_distinct_ids():
    types = TypeRegistry()
    distinct = [I32, IntegerType(32, "signed"), ArrayType(I32, 4), ArrayType(I32, 4, 4), ArrayType(I32, 5)]
    assert len({types.get(type).word for type in distinct}) == len(distinct)


def test_a_type_that_spirv_lacks():
    with pytest.raises(Error, match="SPIR-V has no type for 'index'"):
        TypeRegistry().get(INDEX)


def test_a_value_is_no_type_at_run_time():
    types = TypeRegistry()
    value = types.integer(7)
    for misuse in (
        lambda: types.pointer(value, "Function"),
        lambda: types.function(types.get(I32), [value]),
        lambda: types.constant(value, "OpConstantNull"),
        lambda: types.get(value),
        lambda: TypeId(value, None),
    ):
        with pytest.raises(TypeError):
            misuse()


@pytest.mark.compiled_only
def test_a_value_is_no_type_under_mypy(tmp_path):
    (tmp_path / "program.py").write_text(
        "from brogue.targets.spirv import TypeRegistry\n"
        "from brogue.types import I32\n"
        "types = TypeRegistry()\n"
        "types.pointer(types.get(I32), 'Function')\n"
        "types.pointer(types.integer(7), 'Function')\n"
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-error-summary", "program.py"]
    (line,) = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()
    assert line.startswith("program.py:5: error:")
    assert 'has incompatible type "int"; expected "TypeId"' in line
