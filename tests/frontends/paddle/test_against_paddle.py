"""Native code gives what Paddle gives, for models that Paddle saved."""

import pytest

from brogue.dialects import pd
from brogue.frontends.paddle import import_model, load
from paddle_models import CASES, FORMATS, NAMES
from pd_reference import OPS, relative_error

pytestmark = pytest.mark.compiled_only


def mismatches(paddle_models, name, format, batch, **options):
    inputs, wanted = paddle_models.case(name, format, batch)
    found = load(paddle_models.path(name, format), progress=False, **options)(*inputs)
    errors = [
        relative_error(*pair) for pair in zip(found if isinstance(found, tuple) else [found], wanted, strict=True)
    ]
    return {at: error for at, error in enumerate(errors) if not error < 1e-4}


@pytest.mark.parametrize("name", NAMES)
def test_outputs_match(paddle_models, name):
    assert not mismatches(paddle_models, name, "pir", 1)
    assert not mismatches(paddle_models, name, "legacy", 3, fuse=False, threads=2)


@pytest.mark.parametrize(("format", "name"), [(format, name) for format in FORMATS for name in CASES[format]])
def test_each_case_matches(paddle_models, format, name):
    assert not mismatches(paddle_models, name, format, 3)


def test_each_op_has_an_oracle(paddle_models):
    saved = {op.name for name in CASES["pir"] for op in import_model(paddle_models.path(name, "pir")).walk()}
    assert not set(pd.DIALECT.op_names) - saved - {f"pd.{name}" for name in OPS}
