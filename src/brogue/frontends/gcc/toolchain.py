"""Starts a compiler, and builds the bridge for it."""

from __future__ import annotations

import fcntl
import os
import sys
from _blake2 import blake2b  # what `hashlib` gives, without the milliseconds that loading OpenSSL takes
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import Final

from brogue.support.cache import cache_folder
from brogue.support.diagnostics import Error

BRIDGE_NAME: Final = "brogue_bridge"
_SOURCES: Final = os.path.join(os.path.dirname(__file__), "bridge")
_BUILD_FLAGS: Final = ["-std=gnu++17", "-shared", "-fPIC", "-fno-rtti", "-O1", "-w"]


def spawn(command: Sequence[str], **options: object) -> int:
    """Start a program, and return its process id. `subprocess` would take longer to import."""
    environment = {**os.environ, "CCACHE_DISABLE": "1"}  # a cached object would bypass the plugin
    try:
        return os.posix_spawnp(command[0], list(command), environment, **options)  # type: ignore[arg-type]
    except OSError as error:
        raise Error(f"cannot run '{command[0]}': {error.strerror}") from None


def _run(command: Sequence[str]) -> tuple[bool, str]:
    """Whether a program succeeds, and all that it prints."""
    reading, writing = os.pipe()
    with open(reading, "rb") as output:
        try:
            child = spawn(command, file_actions=[(os.POSIX_SPAWN_DUP2, writing, each) for each in (1, 2)])
        finally:
            os.close(writing)
        printed = os.fsdecode(output.read())
    return os.waitpid(child, 0)[1] == 0, printed.strip()


def _content(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _plugin_headers(compiler: str) -> str:
    headers = os.path.join(_run([compiler, "-print-file-name=plugin"])[1], "include")
    if os.path.isabs(headers) and os.path.isfile(os.path.join(headers, "plugin-version.h")):
        return headers
    major = _run([compiler, "-dumpversion"])[1].partition(".")[0]
    package = f"gcc-{major if major.isdigit() else 12}-plugin-dev"
    error = Error(f"'{compiler}' has no headers for GCC plugins")
    raise error.note(f"on Debian or Ubuntu: apt install {package} g++; on Fedora: dnf install gcc-plugin-devel gcc-c++")


def _build(headers: str, path: str) -> None:
    scratch = f"{path}.{os.getpid()}.tmp"
    if sys.stderr.isatty():
        print("brogue: building the bridge to GCC; this happens once", file=sys.stderr)
    try:
        succeeded, printed = _run(["g++", *_BUILD_FLAGS, f"-I{headers}", f"{_SOURCES}/bridge.cc", "-o", scratch])
    except Error as missing:
        raise missing.note("the bridge to GCC is C++; on Debian or Ubuntu: apt install g++") from None
    else:
        if not succeeded:
            error = Error(f"cannot build the bridge, which is written for GCC 12, against {headers}")
            raise error.note("\n".join(printed.splitlines()[:20]))
        os.replace(scratch, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(scratch)


def bridge_for(compiler: str, cleanup: ExitStack) -> str:
    """The path of the built bridge. Without a cache it is built anew, in a folder that `cleanup` removes."""
    headers = _plugin_headers(compiler)
    digest = blake2b(repr([headers, _BUILD_FLAGS]).encode(), digest_size=12)
    for source in [f"{headers}/plugin-version.h", f"{headers}/configargs.h", *sorted(os.listdir(_SOURCES))]:
        digest.update(_content(os.path.join(_SOURCES, source)))
    folder = cache_folder() and os.path.abspath(os.path.join(cache_folder(), f"gcc-{digest.hexdigest()}"))
    path = os.path.join(folder, f"{BRIDGE_NAME}.so")
    if folder and os.path.isfile(path):
        return path
    with ExitStack() as locked:
        try:
            os.makedirs(folder, exist_ok=True)
            fcntl.flock(locked.enter_context(open(os.path.join(folder, "lock"), "w")), fcntl.LOCK_EX)
        except OSError:
            folder = cleanup.enter_context(import_module("tempfile").TemporaryDirectory())
            path = os.path.join(folder, f"{BRIDGE_NAME}.so")
        if not os.path.isfile(path):  # under `make -j`, another process may have built it meanwhile
            _build(headers, path)
    return path
