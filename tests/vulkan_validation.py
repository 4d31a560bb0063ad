"""Runs every test under Vulkan's validation layer, where that is installed. Whatever the layer says fails the test.

The layer is set up through the environment, so that it also watches the programs that a test starts. It writes to a
named pipe, since it would empty a file for each new instance.
"""

import fcntl
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

SETTINGS = {
    "debug_action": "VK_DBG_LAYER_ACTION_LOG_MSG",
    "report_flags": "error,warn,perf",
    "enables": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "disables": "VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT",
    "duplicate_message_limit": 3,
}
PIPE = pytest.StashKey[int]()


def pytest_configure(config):
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    log, file = Path(folder.name, "messages"), Path(folder.name, "vk_layer_settings.txt")
    os.mkfifo(log)
    config.stash[PIPE] = os.open(log, os.O_RDWR | os.O_NONBLOCK)
    if sys.platform == "linux":  # a full pipe would stop the test that writes to it
        fcntl.fcntl(config.stash[PIPE], fcntl.F_SETPIPE_SZ, 1 << 20)
    settings = SETTINGS | {"log_filename": log}
    file.write_text("".join(f"khronos_validation.{name} = {value}\n" for name, value in settings.items()))
    os.environ.update(VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation", VK_LAYER_SETTINGS_PATH=str(file))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    with suppress(BlockingIOError):
        said = os.read(item.config.stash[PIPE], 1 << 20).decode(errors="replace")
        report.longrepr = f"Vulkan's validation layer says:\n{said}\n{report.longrepr or ''}"
        report.outcome = "failed"
    return report
