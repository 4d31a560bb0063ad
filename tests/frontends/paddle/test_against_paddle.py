"""Native code gives what Paddle gives, for models that Paddle saved."""

import pytest

from brogue.frontends.paddle import load
from paddle_models import BATCHES, FORMATS, NAMES
from pd_reference import relative_error


@pytest.mark.compiled_only
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("fuse", [True, False], ids=["fused", "unfused"])
@pytest.mark.parametrize("name", NAMES)
def test_outputs_match(paddle_models, name, fuse, format):
    model = load(paddle_models.path(name, format), fuse=fuse, threads=1 if format == "pir" else 2, progress=False)
    for batch in BATCHES:
        inputs, wanted = paddle_models.case(name, format, batch)
        found = model(*inputs)
        for got, expected in zip(found if isinstance(found, tuple) else [found], wanted, strict=True):
            assert relative_error(got, expected) < 1e-4
