"""Models saved by the real Paddle."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from oracles import run_oracle, shared_folder

FORMATS = {"pir": ".json", "legacy": ".pdmodel"}
NAMES = ["lenet", "resnet18", "mobilenet_v2", "mlp", "encoder", "text", "arithmetic", "shapes", "windows"]
# Models that are many small cases.
CASES = {
    "pir": ["resampling", "layers", "recurrent", "indexing", "functions", "element_types"],
    "legacy": ["legacy_ops"],
}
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
    """`NAMES` in each of `FORMATS`, and `CASES`. They are saved once in a run, by the first worker that needs them."""

    def save(folder):
        for format in FORMATS:
            (folder / format).mkdir(exist_ok=True)
            script = Path(__file__).with_name("paddle_export.py")
            run_oracle("paddle", script, format, folder / format, *NAMES, *CASES[format])

    return Exported(shared_folder(tmp_path_factory, "paddle", save))
