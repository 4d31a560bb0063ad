"""Each side reads what the other wrote as mlir-translate reads its own."""

import shutil
import subprocess
from pathlib import Path

import pytest

import brogue
from brogue.targets.spirv import deserialize, serialize

pytestmark = pytest.mark.skipif(
    not (shutil.which("mlir-translate-22") and shutil.which("spirv-val")), reason="needs mlir-translate and spirv-val"
)
CASES = (Path(__file__).parent / "cases.mlir").read_text().split("// -----\n")


def run(data, *command):
    done = subprocess.run(command, input=data, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def their_reading(binary):
    return run(binary, "mlir-translate-22", "--deserialize-spirv").decode().strip()


@pytest.mark.parametrize("source", CASES, ids=range(len(CASES)))
def test_both_directions(source):
    theirs = run(source.encode(), "mlir-translate-22", "--serialize-spirv", "--no-implicit-module")
    ours = serialize(brogue.parse(source))
    expected = their_reading(theirs)
    assert their_reading(ours) == expected
    assert str(deserialize(theirs)).strip() == expected
    if "Not validated" not in source:
        run(ours, "spirv-val", "-")
