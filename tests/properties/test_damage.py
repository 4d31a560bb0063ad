"""Damaged input is read, or refused with an `Error` that names a place. Nothing else is raised."""

import re
from pathlib import Path
from random import Random

import pytest

import brogue
from brogue.tablegen import evaluate
from properties.generators import Program, damage_bytes, damage_tokens

TESTS = Path(__file__).parents[1]
OPEN = brogue.Context(allow_unregistered=True)


def without_comments(path):
    return re.sub(rb"(?m)^\s*//.*\n", b"", path.read_bytes())


EVERYTHING = without_comments(TESTS / "bytecode/everything.mlir")


def refusals(read, inputs):
    """The position of each error."""
    positions = []
    for data in inputs:
        try:
            read(data)
        except brogue.Error as error:
            assert str(error)
            positions.append(error.diagnostics[0].position)
        except Exception as fault:
            fault.add_note(f"the input: {data!r}")
            raise
    assert positions, "the damage was too slight to test anything"
    return positions


def read_ir(data):
    """An op may be located at `unknown`, so only reading must name the input; checking and printing must not crash."""
    module = brogue.parse(data, OPEN, name="input", check=False)
    try:
        brogue.verify(module, OPEN)
        assert brogue.to_text(module, debug_info=True)
    except brogue.Error as error:
        assert error.message


@pytest.mark.parametrize("seed", range(5))
def test_text(seed):
    rng = Random(seed)
    texts = [*EVERYTHING.split(b"\n\n"), *(Program(rng).text.encode() for _ in range(3))]
    for position in refusals(read_ir, [damage_tokens(rng, text) for text in texts for _ in range(40)]):
        assert position.file == "input" and position.line > 0


@pytest.mark.parametrize("version", range(7))
def test_bytecode(version):
    rng = Random(version)
    files = [brogue.to_bytecode(brogue.parse(text, OPEN), version=version) for text in EVERYTHING.split(b"\n\n")]
    for position in refusals(read_ir, [damage_bytes(rng, data) for data in files for _ in range(100)]):
        assert position.file == "input"


@pytest.mark.parametrize("seed", range(3))
def test_tablegen(seed, tmp_path):
    path = tmp_path / "input.td"

    def read(data):
        path.write_bytes(data)
        evaluate(str(path))

    rng = Random(seed)
    text = without_comments(TESTS / "tablegen/statements.td")
    for position in refusals(read, [damage_tokens(rng, text) for _ in range(100)]):
        assert position.file == str(path) and position.line > 0
