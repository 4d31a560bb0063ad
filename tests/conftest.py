"""Runs each `.mlir` file that has `RUN:` lines as a test, the way lit does.

In a RUN line, `%s` is the file, `%S` its folder and `%t` a scratch path; `not` inverts a command's status.
`// REQUIRES: tool` skips the file where that tool is missing, as the mark `needs` does for a test in Python, which
may also name a device. With CI set, a skip is a failure.
"""

import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from paddle_models import paddle_models  # noqa: F401  (a fixture)

pytest_plugins = ["vulkan_validation"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["BROGUE_CACHE_DIR"] = str(Path(__file__).parent.parent / ".pytest_cache" / "brogue")
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

RUN = re.compile(r"^// RUN: (.*)$", re.MULTILINE)
REQUIRES = re.compile(r"^// REQUIRES: (.*)$", re.MULTILINE)
PROLOGUE = 'set -o pipefail; not() { "$@"; test $? -eq 1; }; '


# A program that succeeds where there is such a device or package.
DEVICE_PROBES = {
    "jax": "import importlib.util as u; assert u.find_spec('jax') and u.find_spec('flatbuffers')",
    "gcc-plugin-headers": "import brogue.frontends.gcc.toolchain as t; t._plugin_headers('g++')",
    "vulkan-device": "from brogue.targets.vulkan import Device; Device().close()",
    "opencl-device": "import pyopencl, brogue.targets.opencl.program as p; p._first_device(pyopencl)",
}


@functools.cache
def is_available(need):
    if need in DEVICE_PROBES:
        return subprocess.run([sys.executable, "-c", DEVICE_PROBES[need]], capture_output=True).returncode == 0
    return shutil.which(need) is not None


def skip_without(needs):
    for need in needs:
        if not is_available(need):
            pytest.skip(f"needs {need}")


def pytest_runtest_setup(item):
    skip_without(need for mark in item.iter_markers("needs") for need in mark.args)


class CommandFailed(Exception):
    pass


class RunLines(pytest.Item):
    def runtest(self):
        text = self.path.read_text(encoding="utf-8", errors="replace")
        skip_without(" ".join(REQUIRES.findall(text)).replace(",", " ").split())
        with tempfile.TemporaryDirectory() as scratch:
            paths = {"%s": self.path, "%S": self.path.parent, "%t": Path(scratch, "t")}
            for line in "\n".join(RUN.findall(text)).replace("\\\n", " ").splitlines():
                command = re.sub("%[sSt]", lambda found: shlex.quote(str(paths[found[0]])), line)
                done = subprocess.run(
                    ["bash", "-c", PROLOGUE + command], capture_output=True, text=True, errors="replace", timeout=300
                )
                if done.returncode:
                    raise CommandFailed(
                        f"$ {command}\nexit status {done.returncode}\n{done.stderr}{done.stdout[-2000:]}"
                    )

    def repr_failure(self, excinfo, style=None):
        return str(excinfo.value) if excinfo.errisinstance(CommandFailed) else super().repr_failure(excinfo)

    def reportinfo(self):
        return self.path, 0, self.path.name


class MlirFile(pytest.File):
    def collect(self):
        yield RunLines.from_parent(self, name="RUN")


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".mlir" and RUN.search(file_path.read_text(encoding="utf-8", errors="replace")):
        return MlirFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return _without_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _without_skips((yield))


def _without_skips(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report
