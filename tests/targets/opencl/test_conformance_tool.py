import subprocess
import sys
from pathlib import Path

import pytest

TOOL = Path(__file__).parents[3] / "tools" / "conformance" / "opencl_kernels.py"


@pytest.mark.needs("clang-22", "llc-22", "spirv-val", "spirv-dis")
@pytest.mark.compiled_only
def test_flags_reach_only_the_files_that_they_name(tmp_path):
    for name in ("given", "other"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "k.cl").write_text("kernel void k(global int *out) { *out = SIZE; }")
    command = [sys.executable, TOOL, tmp_path, "--targets", "spirv64", "--levels", "2", "--flags", "given/* -DSIZE=4"]
    printed = subprocess.check_output(command, text=True)
    assert "other/k.cl is left out" in printed and "undeclared identifier 'SIZE'" in printed
    assert "1 files with 1 kernels; 1 left out" in printed and "valid: 1 of 1 pass" in printed
