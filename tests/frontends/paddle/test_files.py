"""Files that are damaged, mismatched or beyond brogue get one clear error."""

import json
import random
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest

import brogue
from brogue.frontends.paddle import import_model
from pd_reference import evaluate

EXAMPLE = Path(__file__).parents[3] / "examples" / "paddle"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "model")


def error_of(path):
    with pytest.raises(brogue.Error) as caught:
        import_model(path)
    return str(caught.value).replace(f"{Path(path).parent}/", "")


def edit(folder, change):
    """`change` gets the first op of each name."""
    path = folder / "tiny.json"
    document = json.loads(path.read_text())
    change({op["#"]: op for op in reversed(document["program"]["regions"][0]["blocks"][0]["ops"])})
    path.write_text(json.dumps(document))
    return path


def set_attribute(op, name, value):
    op["A"] = [each for each in op["A"] if each["N"] != name] + [{"N": name, "AT": {"#": "0.a_any", "D": value}}]


def test_the_formats_agree_and_the_suffix_may_be_left_out():
    x = np.random.default_rng(0).standard_normal((2, 1, 8, 8), "float32")
    first, *others = (evaluate(import_model(EXAMPLE / name), x)[0] for name in ("tiny", "tiny.json", "tiny.pdmodel"))
    assert first.shape == (2, 3) and first.all() and all(np.array_equal(first, each) for each in others)


def test_a_file_that_an_editor_saved_reads_the_same(folder):
    path = folder / "tiny.json"
    clean = str(import_model(path))
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding="utf-8-sig", newline="\r\n")
    assert str(import_model(path)) == clean


def test_the_info_file_is_not_unpickled(folder):
    (folder / "tiny.pdiparams.info").write_bytes(f"cos\nmkdir\n(S'{folder}/ran'\ntR.".encode())
    import_model(folder / "tiny.pdmodel")
    assert not (folder / "ran").exists()


def test_all_unknown_ops_are_listed(folder):
    def change(ops):
        ops["1.relu"]["#"] = ops["1.matmul"]["#"] = "1.fft"
        ops["1.pool2d"]["#"] = "1.while"

    expected = "tiny.json: error: the model has ops that brogue does not support: 'fft' (2 times), 'while'"
    assert error_of(edit(folder, change)) == expected


@pytest.mark.parametrize(
    ("op", "name", "value", "message"),
    [
        ("conv2d", "data_format", "CHWN", "data_format = 'CHWN' is not supported"),
        ("pool2d", "data_format", "CHWN", "data_format = 'CHWN' is not supported"),
        ("batch_norm_", "data_format", "CHWN", "data_layout = 'CHWN' is not supported"),
        ("batch_norm_", "trainable_statistics", True, "as in training"),
        ("dropout", "is_test", False, "it is in training mode"),
        ("conv2d", "fuse_relu", True, "fuse_relu = True is not supported"),
        ("relu", "newfangled", 3, "newfangled = 3 is not supported"),
        ("pool2d", "pooling_type", "lp", "one of 'max', 'avg'"),
        ("conv2d", "strides", [0, 1], "attribute 'strides' failed to satisfy constraint"),
        ("conv2d", "groups", 2, "has 1 input channels, but its filter takes 2"),
        ("conv2d", "groups", "two", "groups = 'two' is not supported"),
    ],
)
def test_an_attribute_is_never_passed_over(folder, op, name, value, message):
    def change(ops):
        set_attribute(ops["1.batch_norm_"], "use_global_stats", False)
        set_attribute(ops[f"1.{op}"], name, value)

    error = error_of(edit(folder, change))
    assert error.startswith("tiny.json: error: cannot import op ") and f"'{op}': " in error and message in error


@pytest.mark.parametrize("model", ["tiny.json", "tiny.pdmodel"])
def test_faults_in_the_weights(folder, model):
    path = folder / "tiny.pdiparams"
    data = path.read_bytes()

    def error_with(changed):
        path.write_bytes(changed)
        return error_of(folder / model).removeprefix("tiny.pdiparams: error: ")

    assert error_with(data[:-1]) == "the file is cut off in the weight 'linear_0.w_0'"
    assert all("cut off" in error_with(data[:size]) for size in range(0, len(data), 7))
    assert error_with(data + b"\0\0") == "the file has 2 more bytes than the model's 8 weights take"
    assert "cut off" in error_with(data[:16] + struct.pack("<i", 2**31 - 1) + data[20:])
    assert "has no valid header" in error_with(b"\x80\x04" + data[2:])
    assert error_with(data.replace(b"\x08\x05\x10\x04", b"\x08\x05\x10\x05", 1)) == (
        "these weights are not the model's: 'batch_norm2d_0.b_0' is 'tensor<4xf32>' there, but 'tensor<5xf32>' here"
    )
    path.unlink()
    assert "cannot open the weights file 'tiny.pdiparams'" in error_of(folder / model)


def test_a_huge_weight_is_refused_before_it_is_allocated(folder):
    def change(ops):
        ops["p"].update(A=[0, 1, 1, "a"])
        ops["p"]["O"]["TT"]["D"][1] = [1 << 56]

    description = b"\x08\x05\x10" + b"\x80" * 8 + b"\x01"
    (folder / "tiny.pdiparams").write_bytes(struct.pack("<IQIi", 0, 0, 0, len(description)) + description)
    assert error_of(edit(folder, change)) == "tiny.pdiparams: error: the file is cut off in the weight 'a'"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("tiny.json", b'{"base_code":\n  nothing', "tiny.json:2:3: error: the file is not valid JSON"),
        ("tiny.json", b'{"name": "a package"}', "tiny.json: error: the file is damaged, or is not a model"),
        ("tiny.json", b"[" * 100_000, "tiny.json: error: the file is damaged"),
        ("tiny.pdmodel", b"", "tiny.pdmodel: error: the file is damaged"),
        ("tiny.pdmodel", b"\x0a" + b"\xff" * 8 + b"\x01", "tiny.pdmodel: error: the file is damaged"),
        ("tiny.pdparams", b"", "error: expected a Paddle model, a .json or .pdmodel file"),
    ],
    ids=range(6),
)
def test_what_is_no_model(folder, name, content, message):
    (folder / name).write_bytes(content)
    assert error_of(folder / name).startswith(message)


def test_damage_to_a_legacy_model_never_crashes(folder):
    path, chance, refused = folder / "tiny.pdmodel", random.Random(0), 0
    data = path.read_bytes()
    for _ in range(300):
        at = chance.randrange(len(data))
        path.write_bytes(data[:at] + (chance.randbytes(1) + data[at + 1 :] if chance.random() < 0.9 else b""))
        try:
            import_model(path)
        except brogue.Error:
            refused += 1
    assert refused > 100


def test_wrong_values_in_pir_never_crash(folder):
    path, chance, refused = folder / "tiny.json", random.Random(0), 0
    text = path.read_text()
    wrong = [None, True, -1, 0, 1, 3, 2**70, 2**40, 1e300, float("nan"), "", "x", [], [[]], [0], [-5, 2], {}]

    def places(node):
        keys = list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else []
        return [place for key in keys if key != "OA" for place in [(node, key), *places(node[key])]]

    for _ in range(400):
        document = json.loads(text)
        node, key = chance.choice(places(document))
        node[key] = chance.choice(wrong)
        path.write_text(json.dumps(document))
        try:
            import_model(path)
        except brogue.Error:
            refused += 1
    assert refused > 100
