"""What is written reads back the same. Terms are interned, so `is` compares them whole."""

import shutil
import subprocess
from random import Random

import pytest

import brogue
from brogue.ir.attributes import TypeAttr
from properties.generators import Program, any_attribute, any_type

OPEN = brogue.Context(allow_unregistered=True)


def exact(op):
    return brogue.to_text(op, generic=True, debug_info=True)


def users(module):
    numbers = {op: number for number, op in enumerate(module.walk())}
    values = [value for op in numbers for value in op.results]
    values += [value for op in numbers for region in op.regions for block in region for value in block.arguments]
    return [[(numbers[use.op], use.index) for use in value.uses] for value in values]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("make", [any_attribute, lambda rng: TypeAttr(any_type(rng))], ids=["attribute", "type"])
def test_terms(make, seed):
    rng = Random(seed)
    for _ in range(150):
        term = make(rng)
        module = brogue.parse("")
        module.set_attribute("x.term", term)
        for stored in (str(module), brogue.to_text(module, local_scope=True), brogue.to_bytecode(module)):
            assert brogue.parse(stored, OPEN).attributes["x.term"] is term


@pytest.mark.parametrize("seed", range(5))
def test_programs(seed):
    rng = Random(seed)
    for _ in range(8):
        module = brogue.parse(Program(rng).text, OPEN)
        expected = exact(module)
        assert exact(brogue.parse(expected, OPEN)) == expected
        # The custom form of a loop has no place for the locations of its arguments.
        assert str(brogue.parse(brogue.to_text(module, debug_info=True), OPEN)) == str(module)
        has_properties = any(op.properties for op in module.walk() if not op.spec.registered)
        for version in range(5 if has_properties else 0, 7):
            copy = brogue.parse(brogue.to_bytecode(module, version=version), OPEN)
            assert exact(copy) == expected
            assert version < 3 or users(copy) == users(module)


@pytest.mark.skipif(shutil.which("mlir-opt-22") is None, reason="needs mlir-opt-22")
@pytest.mark.parametrize("version", [5, 6])
def test_programs_through_mlir(version):
    rng = Random(version)
    module = brogue.parse("".join(f"module {{\n{Program(rng).text}}}\n" for _ in range(20)), OPEN)
    command = ["mlir-opt-22", "--allow-unregistered-dialect", "--emit-bytecode", f"--emit-bytecode-version={version}"]
    done = subprocess.run(command, input=brogue.to_bytecode(module, version=version), capture_output=True)
    assert not done.stderr
    copy = brogue.parse(done.stdout, OPEN)
    assert exact(copy).splitlines() == exact(module).splitlines()
    assert users(copy) == users(module)
