"""Runs Paddle and JAX, the oracles that have no wheel for the newest Python. Each runs only in a process of its own,
and `$ORACLE_PYTHON` may name a Python that has them, in place of this one."""

import fcntl
import functools
import os
import subprocess
import sys

import pytest

PYTHON = os.environ.get("ORACLE_PYTHON", sys.executable)


@functools.cache
def has_oracle(package):
    probe = f"import importlib.util, sys; sys.exit(importlib.util.find_spec('{package}') is None)"
    return subprocess.run([PYTHON, "-c", probe]).returncode == 0


def run_oracle(package, script, *arguments):
    """Runs a script that imports `package`, and gives what it prints."""
    if not has_oracle(package):
        pytest.skip(f"needs {package}")
    environment = os.environ | {"OMP_NUM_THREADS": "1", "JAX_PLATFORMS": "cpu"}
    done = subprocess.run([PYTHON, script, *arguments], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stdout


def shared_folder(tmp_path_factory, name, fill):
    """A folder that `fill(folder)` fills once in a run, in the first worker that needs it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            folder.mkdir(exist_ok=True)
            fill(folder)
            (folder / "done").touch()
    return folder
