"""The disk cache: private, bounded, and a miss whenever something is wrong."""

import os
import resource
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from brogue import Error
from brogue.support import cache

PAGE = bytes(8000)


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("BROGUE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("BROGUE_CACHE_SIZE", raising=False)
    return tmp_path / "cache"


def stored(root, key, data):
    """Write an entry, and return its file."""
    before = set(root.glob("*/*"))
    cache.write(key, data)
    (entry,) = set(root.glob("*/*")) - before
    return entry


@pytest.mark.parametrize("data", [b"", b"\0\xff\n", PAGE], ids=len)
def test_what_is_written_is_read(data):
    cache.write("key \udcff", data)
    assert (cache.read("key \udcff"), cache.read("key")) == (data, None)


def test_an_empty_folder_name_turns_it_off(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BROGUE_CACHE_DIR", "")
    with cache.taking_turns("key"):
        cache.write("key", b"data")
    assert (cache.read("key"), list(tmp_path.iterdir())) == (None, [])


def test_it_is_private_whatever_the_umask(root):
    before = os.umask(0)
    try:
        entry = stored(root, "key", b"data")
    finally:
        os.umask(before)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (root, entry.parent, entry)] == [0o700, 0o700, 0o600]


def replace_with(make):
    def change(entry):
        aside = entry.rename(entry.with_suffix(".aside"))
        make(entry, aside)

    return change


@pytest.mark.parametrize(
    "change",
    [
        lambda entry: entry.write_bytes(entry.read_bytes()[:-1]),
        lambda entry: entry.write_bytes(b"D" + entry.read_bytes()[1:]),
        lambda entry: entry.write_bytes(b""),
        lambda entry: entry.chmod(0o620),
        lambda entry: entry.chmod(0o602),
        replace_with(lambda entry, aside: entry.symlink_to(aside)),
        replace_with(lambda entry, aside: os.mkfifo(entry)),
    ],
)
def test_a_doubtful_entry_is_a_miss_and_is_replaced(root, change):
    change(stored(root, "key", b"data"))
    assert cache.read("key") is None
    cache.write("key", b"new")
    assert cache.read("key") == b"new"


def test_the_entry_of_another_key_is_a_miss(root):
    stored(root, "other", b"other").rename(stored(root, "key", b"data"))
    assert cache.read("key") is None


def test_a_folder_and_an_entry_of_another_user_are_left_alone(root, monkeypatch):
    entry = stored(root, "key", b"data")
    other = os.geteuid() + 1
    folder = entry.parent.rename(root / f"user-{other}")
    monkeypatch.setattr(os, "geteuid", lambda: other)
    cache.write("new", b"data")
    assert (cache.read("key"), list(folder.iterdir())) == (None, [folder / entry.name])


def test_a_library_has_no_path_through_a_folder_that_others_can_change(root):
    entry = stored(root, "key", b"data")
    assert cache.library_path("key") == str(entry.resolve())
    root.chmod(0o777)
    assert (cache.library_path("key"), cache.read("key")) == (None, b"data")


def test_the_least_recently_used_go_first(root, monkeypatch):
    monkeypatch.setenv("BROGUE_CACHE_SIZE", "24K")
    for second, key in enumerate("abc"):
        os.utime(stored(root, key, PAGE), (second, second))
    (root / "notes.txt").write_bytes(PAGE)
    cache.read("a")
    cache.write("d", PAGE)
    cache.write("larger than the bound", PAGE * 4)
    assert [key for key in [*"abcd", "larger than the bound"] if cache.read(key)] == [*"acd"]
    monkeypatch.setenv("BROGUE_CACHE_SIZE", "0")
    cache.write("e", b"")
    assert [path.name for path in root.rglob("*") if path.is_file()] == ["notes.txt"]


@pytest.mark.parametrize("size", ["-1", "M", "1.5G", "lots"])
def test_a_bad_bound_is_reported(monkeypatch, size):
    monkeypatch.setenv("BROGUE_CACHE_SIZE", size)
    with pytest.raises(Error, match="BROGUE_CACHE_SIZE must be a number of bytes"):
        cache.write("key", b"data")


def test_a_write_that_runs_out_of_room_leaves_the_old_entry(root):
    entry = stored(root, "key", b"old")
    subprocess.run(
        [sys.executable, "-B", "-c", "from brogue.support import cache; cache.write('key', bytes(5000))"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        check=True,
    )
    assert (cache.read("key"), list(entry.parent.iterdir())) == (b"old", [entry])


def test_concurrent_writers_never_show_a_part(root):
    versions = [bytes([number]) * 50_000 for number in range(4)]

    def write_and_read(data):
        cache.write("key", data)
        return cache.read("key")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, versions * 20)) <= set(versions)
    assert len(list(root.glob("*/*"))) == 1
