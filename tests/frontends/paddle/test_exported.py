"""What the real Paddle saves means the same once it is imported, fused and specialized."""

from collections import Counter

import pytest

from brogue.dialects import pd
from brogue.dialects.pd.specialize import specialize
from brogue.frontends.paddle import import_model
from brogue.passes import run_passes
from paddle_models import BATCHES, FORMATS, NAMES
from pd_reference import evaluate, relative_error

pytestmark = pytest.mark.compiled_only


def op_counts(module):
    return Counter(op.name[3:] for op in module.walk() if op.name.startswith("pd.") and op.name != "pd.constant")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", NAMES)
def test_outputs_are_paddles(paddle_models, name, format):
    module = import_model(paddle_models.path(name, format))
    fused = module.clone()
    run_passes(fused, "pd-fuse")
    for batch in BATCHES:
        inputs, expected = paddle_models.case(name, format, batch)
        static = fused.clone()
        specialize(static, [each.shape for each in inputs])
        assert all(value.type.has_static_shape for op in static.walk() for value in op.results)
        assert not op_counts(static).keys() & {"shape", "range", "squeeze2", "unsqueeze2", "dropout"}
        for version in [module, static] if batch == 1 else [fused]:
            errors = [relative_error(*pair) for pair in zip(evaluate(version, *inputs), expected, strict=True)]
            assert all(error < 1e-4 for error in errors), errors


@pytest.mark.parametrize("name", ["lenet", "resnet18", "mobilenet_v2", "mlp", "encoder", "windows"])
def test_both_formats_give_the_same_ops(paddle_models, name):
    def ops(format):
        module = import_model(paddle_models.path(name, format))
        kept = [op for op in module.walk() if op.results and not isinstance(op, pd.Constant | pd.Fetch)]
        return [(op.name, op.properties, op.operand_types, op.result.type) for op in kept]

    assert ops("pir") == ops("legacy")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("resnet18", {"conv2d": 20, "elementwise_add": 8, "relu": 8, "pool2d": 2, "flatten_contiguous_range": 1}),
        ("mobilenet_v2", {"conv2d": 52, "elementwise_add": 10, "pool2d": 1, "flatten_contiguous_range": 1}),
        ("mlp", {"fc": 3, "scale": 1, "softmax": 1}),
    ],
)
def test_what_is_left_after_fusion(paddle_models, name, expected):
    module = import_model(paddle_models.path(name, "pir"))
    run_passes(module, "pd-fuse")
    assert op_counts(module) == {"feed": 1, "fetch": 1, "fc": 1} | expected
