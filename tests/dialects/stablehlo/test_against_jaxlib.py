import pickle
import random
import runpy
from pathlib import Path

import numpy as np
import pytest

import brogue
from oracles import run_oracle, shared_folder

HERE = Path(__file__).parent
CASES = runpy.run_path(str(HERE / "cases.py"))
VALID, INVALID = CASES["VALID"], CASES["INVALID"]
SHARDING = (HERE / "sharding.mlir").read_text()


@pytest.fixture(scope="session")
def jaxlib(tmp_path_factory):
    def ask(folder):
        ours = [brogue.to_bytecode(brogue.parse(text)) for text in [*VALID, SHARDING]]
        questions = {"valid": VALID, "sharding": [SHARDING], "invalid": [text for text, _ in INVALID], "ours": ours}
        (folder / "questions.pickle").write_bytes(pickle.dumps(questions))
        run_oracle("jax", HERE / "ask_jaxlib.py", folder)

    return pickle.loads((shared_folder(tmp_path_factory, "jaxlib", ask) / "answers.pickle").read_bytes())


def printed(source, **options):
    return brogue.to_text(brogue.parse(source), **options).strip()


def test_each_form_reads_and_prints_as_in_jaxlib(jaxlib):
    for forms in jaxlib["valid"] + jaxlib["sharding"] + jaxlib["programs"]:
        for source in (forms["text"], forms["generic"], forms["bytecode"]):
            assert printed(source) == forms["text"].strip()
        assert printed(forms["text"], generic=True) == forms["generic"].strip()


def test_jaxlib_reads_our_bytecode(jaxlib):
    expected = jaxlib["valid"] + jaxlib["sharding"]
    assert [forms["text"] for forms in jaxlib["ours"]] == [forms["text"] for forms in expected]


def test_locations_print_as_in_jaxlib(jaxlib):
    for forms in jaxlib["programs"]:
        assert printed(forms["located"], debug_info=True) == forms["located"].strip()


def test_each_broken_constraint_is_named():
    for text, message in INVALID:
        with pytest.raises(brogue.Error) as caught:
            brogue.parse(text)
        assert message in caught.value.message, text


def test_jaxlib_refuses_the_same_ops(jaxlib):
    accepted = [text for (text, _), forms in zip(INVALID, jaxlib["invalid"], strict=True) if forms]
    unchecked = ["chlo.broadcast_add", "stablehlo.dynamic_iota", "stablehlo.dynamic_broadcast_in_dim"]
    assert [text.partition(" = ")[2].split()[0] for text in accepted] == unchecked


def test_versioned_artifacts_read_as_in_jaxlib(jaxlib):
    assert len(jaxlib["artifacts"]) > 2 * len(VALID)
    for data, text in jaxlib["artifacts"] + [forms["exported"] for forms in jaxlib["programs"]]:
        assert printed(data) == text.strip()


def test_a_damaged_artifact_gets_an_error(jaxlib):
    chooser, refused = random.Random(0), 0
    for data, _ in jaxlib["artifacts"] * 3:
        damaged = bytearray(data)
        damaged[chooser.randrange(24, len(data))] ^= 1 << chooser.randrange(8)
        try:
            brogue.parse(damaged)
        except brogue.Error:
            refused += 1
    assert refused > len(jaxlib["artifacts"])


def test_an_op_of_a_later_version_is_named(jaxlib):
    data = next(data for data, _ in jaxlib["artifacts"] if b"abs_v1" in data)
    with pytest.raises(brogue.Error, match=r"'vhlo\.abs_v9' is from a later version"):
        brogue.parse(data.replace(b"abs_v1", b"abs_v9"))


@pytest.mark.compiled_only
def test_an_exported_program_with_sharding_notes_runs(jaxlib):
    matrix = np.arange(16, dtype=np.float32).reshape(4, 4)
    module = brogue.parse(jaxlib["programs"][-1]["exported"][0])
    assert "sdy.sharding_constraint" in str(module)
    assert np.array_equal(brogue.jit(module).main(matrix), matrix * [2, 1, 2, 2])
