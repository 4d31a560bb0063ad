"""Chooses between gcc and g++, since `brogue cc` stands for both."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from brogue.support.hints import Final
from brogue.support.response_files import expand

_CXX_SUFFIXES: Final = tuple(".cc .cp .cxx .cpp .CPP .c++ .C .ii .hh .hpp .hxx".split())
_C_SUFFIXES: Final = (".c", ".i")
_NO_LINK: Final = frozenset("-c -S -E -M -MM -fsyntax-only".split())
_NO_LIBRARIES: Final = frozenset("-nostdlib -nodefaultlibs -r".split())
_TAKES_VALUE: Final = frozenset("-o -MF -MT -MQ -include -imacros -I -D -U -isystem -iquote -idirafter".split())
_MAY_BE_JOINED: Final = ("-x", "-l", "-L")
_CXX_OPTIONS: Final = ("-xc++", "-std=c++", "-std=gnu++", "-static-libstdc++")
# Mangled names, what else only the C++ library defines, and the name of the source, which is a symbol too.
_CXX_MARKS: Final = b"\0_Z __gxx_personality __cxa_guard __cxa_pure __cxa_thread_atexit .cc\0 .cpp\0 .cxx\0".split()


def _words(arguments: Sequence[str]) -> Iterator[str]:
    """The options, each as one word, and the inputs."""
    remaining = iter(expand(arguments, pipes=False))
    for word in remaining:
        if word in _TAKES_VALUE or word in _MAY_BE_JOINED:
            yield word + next(remaining, "")
        elif word.startswith("-Wl,"):
            yield from expand(word.split(",")[1:], pipes=False)
        else:
            yield word


def _linked_files(words: list[str]) -> list[str]:
    """Of the libraries, those in the folders that the command names."""
    folders = [word[2:] for word in words if word.startswith("-L")]
    names = [word[2:] for word in words if word.startswith("-l")]
    files = [name[1:] if name.startswith(":") else f"lib{name}{kind}" for name in names for kind in (".a", ".so")]
    paths = [word for word in words if not word.startswith("-") and not word.endswith(_C_SUFFIXES)]
    return list(filter(os.path.isfile, paths + [os.path.join(folder, file) for folder in folders for file in files]))


def _content(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:  # the linker reports one that cannot be read
        return file.read()
    return b""


def _holds_cxx(path: str) -> bool:
    content = _content(path)
    if content.startswith(b"!<thin>\n"):  # an archive that only names its members
        names = [os.fsdecode(line[:-1]) for line in content.split(b"\n") if line.endswith(b"/") and b"\0" not in line]
        content = b"".join(_content(os.path.join(os.path.dirname(path), name)) for name in names)
    return content.startswith((b"\x7fELF", b"!<arch>\n")) and any(mark in content for mark in _CXX_MARKS)


def default_command(arguments: Sequence[str]) -> list[str]:
    """gcc or g++, with these arguments. g++ would compile C sources as C++, so a mixture goes to gcc."""
    words = list(_words(arguments))
    inputs = [word for word in words if not word.startswith("-")]
    links = _NO_LINK.isdisjoint(words)
    adds_libraries = links and _NO_LIBRARIES.isdisjoint(words)
    linked = _linked_files(words) if links else []
    has_c = any(each.endswith(_C_SUFFIXES) for each in inputs)
    is_cxx = any(each.endswith(_CXX_SUFFIXES) for each in inputs) or any(w.startswith(_CXX_OPTIONS) for w in words)
    if not is_cxx and not any(map(_holds_cxx, linked)):
        # An object that shows no trace of C++ may still count on g++ to bring the math library.
        math = ["-Wl,--push-state,--as-needed,-lm,--pop-state"] if linked and adds_libraries else []
        return ["gcc", *arguments, *math]
    if not has_c:
        return ["g++", *arguments]
    if not adds_libraries:
        return ["gcc", *arguments]
    is_static = "-static-libgcc" in words or "-static" in words or "-static-pie" in words
    library = "-l:libstdc++.a" if "-static-libstdc++" in words else "-lstdc++"
    runtime = [] if is_static else ["-shared-libgcc"]
    return ["gcc", *arguments, *runtime, library, "-lm"]
