"""Models saved by the real Paddle, which runs only in a process of its own. `$PADDLE_PYTHON` may name a Python that
has it, in place of this one."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

FORMATS = {"pir": ".json", "legacy": ".pdmodel"}
NAMES = ["lenet", "resnet18", "mobilenet_v2", "mlp", "encoder", "text", "arithmetic", "shapes", "windows"]
BATCHES = [1, 3]


class Exported(NamedTuple):
    folder: Path

    def path(self, name, format):
        return self.folder / format / f"{name}{FORMATS[format]}"

    def case(self, name, format, batch):
        """The inputs and Paddle's outputs, as two lists."""
        files = [self.folder / format / f"{name}.{batch}.{part}.npz" for part in ("inputs", "outputs")]
        return [list(np.load(file).values()) for file in files]


@pytest.fixture(scope="session")
def paddle_models(tmp_path_factory):
    """Each of `NAMES` in each of `FORMATS`. They are saved once in a run, by the first worker that needs them."""
    python = os.environ.get("PADDLE_PYTHON", sys.executable)
    probe = "import importlib.util, sys; sys.exit(importlib.util.find_spec('paddle') is None)"
    if subprocess.run([python, "-c", probe]).returncode:
        pytest.skip("needs paddlepaddle")
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "paddle"
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            for format in FORMATS:
                (folder / format).mkdir(parents=True, exist_ok=True)
                command = [python, Path(__file__).with_name("paddle_export.py"), format, folder / format, *NAMES]
                done = subprocess.run(
                    command, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"}
                )
                assert done.returncode == 0, done.stderr[-4000:]
            (folder / "done").touch()
    return Exported(folder)
