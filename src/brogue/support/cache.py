"""The disk cache: bytes that brogue has built, kept between runs under a key that names all they depend on.

Each user has a private folder in `$BROGUE_CACHE_DIR`, with one file for each entry: the data, then a checksum of the
key and the data. An entry appears whole, by a rename. It is trusted only if the user owns it, nobody else can write to
it, and the checksum fits. A hit renews the file's time, and a write removes the oldest files until the rest fit in
`$BROGUE_CACHE_SIZE`. Whatever goes wrong with the disk, a read is a miss and a write is dropped.
"""

from __future__ import annotations

import os
import stat
import time
from _blake2 import blake2b  # what `hashlib` gives, without the milliseconds that loading OpenSSL takes
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module

from brogue.support.buffers import buffer_of, has_buffers
from brogue.support.diagnostics import Error
from brogue.support.hints import Final

_DEFAULT_SIZE: Final = "512M"
_UNITS: Final = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30}
_BLOCK_BYTES: Final = 4096  # the least that a file takes on a disk
_DIGEST_BYTES: Final = 16
_HAS_OWNERS: Final = os.name == "posix"
_READ_FLAGS: Final = os.O_NOFOLLOW | os.O_NONBLOCK if _HAS_OWNERS else 0  # a link or a pipe is no entry
_OTHERS_WRITE: Final = stat.S_IWGRP | stat.S_IWOTH
_SECOND: Final = 1_000_000_000
_COARSE_TICK: Final = 2 * _SECOND  # of a file system that keeps only whole seconds
_FINE_TICK: Final = _SECOND // 50


def is_on() -> bool:
    """Whether there is a cache, and so any point in working out a key."""
    return _folder() is not None


def read(key: str) -> bytes | None:
    """What was written under `key`, if it is still there."""
    path = _entry_path(key)
    if path is None:
        return None
    try:
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _READ_FLAGS)) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode) or not _is_ours(status) or _others_can_write(status):
                return None
            data, checksum = file.read(max(0, status.st_size - _DIGEST_BYTES)), file.read()
    except OSError:
        return None
    if checksum != _digest(key, data):
        return None
    with suppress(OSError):  # a cache on a read-only disk still serves
        os.utime(path)
    return data


def write(key: str, data: bytes, is_last: bool = True) -> None:
    """Keep `data` under `key`, if there is room for it. Of many writes in a row, only the last need make room."""
    path = _entry_path(key)
    if path is None:
        return
    folder, bound = os.path.dirname(path), _size_bound()
    scratch = f"{path}.{os.urandom(8).hex()}.tmp"
    with suppress(OSError):
        _make_private(folder)
        try:
            if _on_disk(len(data) + _DIGEST_BYTES) <= bound:
                with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    file.writelines([data, _digest(key, data)])
                os.replace(scratch, path)
        finally:
            with suppress(OSError):
                os.unlink(scratch)
            if is_last and not has_buffers():  # each keystroke rewrites the same entries, and must not list them all
                _shrink(folder, bound, newest=path)


def library_path(key: str) -> str | None:
    """Where a program can load the shared library that `read(key)` has just given. A loader ignores the checksum.

    There is no such path if another user could swap a folder on the way to it.
    """
    path = _entry_path(key)
    if path is None:
        return None
    folder = path = os.path.realpath(path)
    try:
        while folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
            status = os.lstat(folder)
            is_open = _others_can_write(status) and not status.st_mode & stat.S_ISVTX
            if is_open or not (_is_ours(status) or status.st_uid == 0):
                return None
    except OSError:
        return None
    return path


@contextmanager
def taking_turns(key: str) -> Iterator[None]:
    """One process at a time is inside for each key, so that a slow entry is built once. Read the entry again first."""
    folder = _folder()
    with ExitStack() as held:
        if folder is not None and _HAS_OWNERS:
            fcntl = import_module("fcntl")
            with suppress(OSError):
                _make_private(folder)
                descriptor = os.open(f"{folder}/turns", os.O_RDWR | os.O_CREAT | _READ_FLAGS, 0o600)
                held.callback(os.close, descriptor)
                fcntl.lockf(descriptor, fcntl.LOCK_EX, 1, int.from_bytes(_digest(key, b"")[:3]))  # a byte for each key
        yield


def stamps(paths: Iterable[str]) -> list[int]:
    """Each changes when a file's content or a folder's list of names does; it is 0 if there is no such path.

    A second change within one tick of the clock would not show, so the stamp of a fresh change matches no other.
    """
    found = []
    long_ago = time.time_ns() - _COARSE_TICK
    for path in paths:
        if (unsaved := buffer_of(path)) is not None:
            found.append(int.from_bytes(_digest(path, unsaved)[:8], signed=True))
            continue
        try:
            status = os.stat(path)
        except OSError:
            found.append(0)
            continue
        changed = status.st_ctime_ns
        if changed > long_ago and 0 <= time.time_ns() - changed < (_FINE_TICK if changed % _SECOND else _COARSE_TICK):
            changed = time.time_ns()
        found.append(hash((status.st_mtime_ns, changed, status.st_size)))
    return found


def _folder() -> str | None:
    """This user's folder, or None if the cache is off."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    root = os.environ.get("BROGUE_CACHE_DIR", os.path.join(home, "brogue") if os.path.isabs(home) else "")
    return os.path.join(root, f"user-{os.geteuid() if _HAS_OWNERS else 0}") if root else None


def _entry_path(key: str) -> str | None:
    """GCC names a plugin after its file, and strips an ending only if that is short."""
    folder = _folder()
    return None if folder is None else os.path.join(folder, f"brogue_{_digest(key, b'').hex()}.bin")


def _digest(key: str, data: bytes) -> bytes:
    digest = blake2b(ascii(key).encode(), digest_size=_DIGEST_BYTES)
    digest.update(data)
    return digest.digest()


def _is_ours(status: os.stat_result) -> bool:
    return not _HAS_OWNERS or status.st_uid == os.geteuid()


def _others_can_write(status: os.stat_result) -> bool:
    return _HAS_OWNERS and status.st_mode & _OTHERS_WRITE != 0


def _make_private(folder: str) -> None:
    """Raises `OSError` if there cannot be a folder of the user's own at this path."""
    for each in (os.path.dirname(folder), folder):
        os.makedirs(each, mode=0o700, exist_ok=True)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or not _is_ours(status):
        raise PermissionError(folder)
    if stat.S_IMODE(status.st_mode) != 0o700:
        os.chmod(folder, 0o700)


def _size_bound() -> int:
    given = os.environ.get("BROGUE_CACHE_SIZE") or _DEFAULT_SIZE
    unit = _UNITS.get(given[-1].upper())
    number = given[:-1] if unit else given
    if not number.isdecimal():
        raise Error(f"BROGUE_CACHE_SIZE must be a number of bytes, which may end in K, M or G, but is '{given}'")
    return int(number) * (unit or 1)


def _on_disk(size: int) -> int:
    return max(size, _BLOCK_BYTES)


def _shrink(folder: str, bound: int, newest: str) -> None:
    """Remove the least recently used entries, and in their turn the scratch files of writers that were killed."""
    files = []
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        if name.startswith("brogue_"):
            with suppress(OSError):  # another writer may have removed it
                status = os.lstat(path)
                files.append((path == newest, status.st_mtime_ns, _on_disk(status.st_size), path))
    total = sum(size for _, _, size, _ in files)
    for _, _, size, path in sorted(files):
        if total <= bound:
            break
        with suppress(OSError):
            os.unlink(path)
        total -= size
