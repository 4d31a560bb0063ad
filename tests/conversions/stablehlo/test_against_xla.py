"""JAX programs, compiled from their StableHLO, give what XLA gives."""

import pickle
import re
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import brogue
from oracles import run_oracle, shared_folder

PROGRAMS = Path(__file__).with_name("jax_programs.py")

pytestmark = pytest.mark.compiled_only


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    return shared_folder(tmp_path_factory, "xla_answers", lambda folder: run_oracle("jax", PROGRAMS, folder))


@pytest.mark.parametrize("name", re.findall(r"(?m)^@program.*\ndef (\w+)", PROGRAMS.read_text()))
def test_program(name, answers):
    text, arrays, wanted, tolerance = pickle.loads((answers / name).read_bytes())
    results = brogue.jit(brogue.parse(text), opt_level=0).main(*arrays)
    for at, (got, want) in enumerate(zip(results, wanted, strict=True)):
        assert (got.dtype, got.shape) == (want.dtype, want.shape), at
        if want.dtype.kind in "biu":
            np.testing.assert_array_equal(got, want, f"result {at}")
            continue
        step, wide = float(ml_dtypes.finfo(want.dtype).eps), "c16" if want.dtype.kind == "c" else "f8"
        got, want = got.astype(wide), want.astype(wide)
        slack = tolerance * step * np.abs(want[np.isfinite(want)]).max(initial=0)
        np.testing.assert_allclose(got, want, 0, slack, err_msg=f"result {at}")
