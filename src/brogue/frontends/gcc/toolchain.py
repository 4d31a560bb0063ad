"""Starts a compiler, and builds the bridge for it."""

from __future__ import annotations

import os
import sys
from _blake2 import blake2b  # what `hashlib` gives, without the milliseconds that loading OpenSSL takes
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module

from brogue.support import cache
from brogue.support.diagnostics import Error
from brogue.support.hints import Final
from brogue.support.output import write_output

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
    if sys.stderr.isatty():
        print("brogue: building the bridge to GCC; this happens once", file=sys.stderr)
    # The headers lie in PREFIX/lib/gcc/TARGET/VERSION/plugin/include, and need GMP's, which conda puts in that prefix.
    includes = [f"-I{headers}", "-idirafter", os.path.join(headers, *[os.pardir] * 6, "include")]
    try:
        succeeded, printed = _run(["g++", *_BUILD_FLAGS, *includes, f"{_SOURCES}/bridge.cc", "-o", path])
    except Error as missing:
        raise missing.note("the bridge to GCC is C++; on Debian or Ubuntu: apt install g++") from None
    if not succeeded:
        error = Error(f"cannot build the bridge, which is written for GCC 12 to 16, against {headers}")
        if "gmp.h" in printed:
            error.note("GCC's headers need those of GMP: conda install gmp, or apt install libgmp-dev")
        raise error.note("\n".join(printed.splitlines()[:20]))


def _scratch_library(cleanup: ExitStack) -> str:
    return os.path.join(cleanup.enter_context(import_module("tempfile").TemporaryDirectory()), "brogue_bridge.so")


def bridge_for(compiler: str, cleanup: ExitStack) -> str:
    """The path of the built bridge: in the cache, or else in a folder that `cleanup` removes."""
    headers = _plugin_headers(compiler)
    digest = blake2b(repr([headers, _BUILD_FLAGS]).encode(), digest_size=16)
    for source in [f"{headers}/plugin-version.h", f"{headers}/configargs.h", *sorted(os.listdir(_SOURCES))]:
        digest.update(_content(os.path.join(_SOURCES, source)))
    key = f"gcc bridge {digest.hexdigest()}"
    library = cache.read(key)
    if library is None:
        with cache.taking_turns(key):
            library = cache.read(key)  # under `make -j`, another process may have built it meanwhile
            if library is None:
                built = _scratch_library(cleanup)
                _build(headers, built)
                cache.write(key, _content(built))
                return built
    path = cache.library_path(key)
    if path is None:
        path = _scratch_library(cleanup)
        write_output(path, library)
    return path
